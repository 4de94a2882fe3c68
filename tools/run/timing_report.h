#pragma once

#include "rt_core/loop/real_time_thread.h"
#include "rt_core/loop/timing.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace driveloop {

/// How well a run kept time, and what the system gave it to do so.
struct TimingReport {
    Timing timing;
    double period = 0;         ///< s
    bool has_deadlines = true; ///< under lockstep there are none, and only work is measured
    std::vector<HostRequest> requests;
};

/// Three figures and the unit that suits them, such as "54.0 µs" or "1.20 ms".
std::string duration_text(std::int64_t ns);

std::string to_text(const TimingReport& report);
nlohmann::ordered_json to_json(const TimingReport& report);

/// One sentence for each limit that was passed.
std::vector<std::string> breaches(const Timing& timing, const TimingLimits& limits);

} // namespace driveloop
