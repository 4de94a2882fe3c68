#pragma once

#include "tools/cueing/cue_score.h"

#include <string>

namespace driveloop {

/// One of classical washout's settings, as a rig file has it under [platform].
struct WashoutKnob {
    std::string key;
    double* value = nullptr;
    double lowest = 0;
    double highest = 0;
    std::string unit; ///< SI
};

/// Those that have an effect on this rig. They point into `settings`.
std::vector<WashoutKnob> washout_knobs(MotionSettings& settings, bool with_tilt_limits);

/// The gains and filters of classical washout that give the least perceived error, through the rig's limiter.
/// Of a long drive it takes the liveliest two minutes.
MotionSettings fit_washout(const MotionSettings& start, const RideLog& log, double scale,
                           bool with_tilt_limits);

} // namespace driveloop
