#pragma once

#include "tools/run/run_plan.h"

namespace driveloop {

// Each of these drives the plan's model from its start for `ticks` ticks: by its scenario, for as long as
// that lasts, or else gently weaving. A fault throws std::runtime_error.

struct TimedRun {
    double tick_us = 0;
    int ticks = 0;
    double final_speed = 0; ///< m/s
};

TimedRun time_run(const RunPlan& plan, int ticks);

/// In µs, of the ticks' own costs.
struct TickSpread {
    double mean = 0;
    double p999 = 0;
    double worst = 0;
};

/// A run is the same work every time, so each tick's least cost over five is free of the host's noise.
TickSpread time_each_tick(const RunPlan& plan, int ticks);

/// µs of the loop's worst tick while the drive is frozen at its end, wound half way back and handed over. It
/// is the least of five tries.
double time_rewind(const RunPlan& plan, int ticks);

} // namespace driveloop
