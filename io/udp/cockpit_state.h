#pragma once

#include "io/udp/datagram.h"
#include "rt_core/signals/fault.h"

#include <cstdint>
#include <vector>

namespace driveloop {

/// Everything that the cockpit had asked for, as of one datagram.
struct CockpitCommand {
    Stamp stamp;
    /// In the order of SignalTable::inputs(). NaN marks one that no cockpit has set, left to other ports.
    std::vector<double> values;
};

/// What the link's thread tells the loop. Only the newest state arrives, so events are counted or numbered.
struct CockpitState {
    CockpitCommand latest;
    std::uint64_t commands = 0;
    std::int64_t heard_ns = 0;

    /// The command in which `safety.arm` last rose, and its number; 0 if it has not since an interruption.
    CockpitCommand arming;
    std::uint64_t arming_number = 0;

    /// Whether there is a cockpit; and what last interrupted it, which is raised for as long as there is
    /// none.
    bool live = false;
    Fault interruption = Fault::not_armed;
    std::uint64_t interruptions = 1;
};

/// What the loop tells the link's thread after each tick.
struct LinkFrame {
    std::uint64_t tick = 0;
    double time = 0;
    std::int64_t wall_ns = 0;
    Stamp input;                ///< the last one applied
    std::uint64_t answered = 0; ///< in lockstep, the number of the last command that has had all its ticks
    std::vector<double> signals;
};

} // namespace driveloop
