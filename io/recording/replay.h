#pragma once

#include "io/recording/recording_reader.h"
#include "io/text/problems.h"
#include "rt_core/world/simulation.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

struct Difference {
    std::uint64_t tick = 0;
    /// Signals that are certain to differ at that tick, in the order of the recorded table.
    std::vector<std::string> signals;
    /// Of the first of them. The recorded value is known only if it could be reproduced.
    std::optional<double> replayed;
    std::optional<double> recorded;
};

struct ReplayResult {
    std::uint64_t ticks = 0; ///< those that were the same, counting tick 0
    std::optional<Difference> difference;
};

/// Runs `simulation`, which has not been started, on a recording's inputs. It stops at the first difference,
/// at the first tick that was lost, or at the end, and leaves it there. Signals are matched by name, and new
/// ones are ignored.
///
/// If `simulation` has other settings than those recorded, `original` should have the recorded ones: it is
/// run alongside, and gives the values that the file does not hold. `progress` is told the ticks done so far,
/// after each. Throws BadInput, at `origin`, if a simulation lacks a recorded signal.
ReplayResult replay(RecordingReader& recording, const Origin& origin, Simulation& simulation,
                    std::optional<Simulation> original, const std::function<void(std::uint64_t)>& progress);

} // namespace driveloop
