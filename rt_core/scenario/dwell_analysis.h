#pragma once

#include <span>
#include <vector>

// The data reduction of the sine-with-dwell test, 49 CFR 571.126, S7.11. None of it runs in the tick.
namespace driveloop {

struct DwellSample {
    double steering = 0;             ///< rad at the rim
    double yaw_rate = 0;             ///< rad/s
    double lateral_acceleration = 0; ///< m/s² of the centre of gravity, level with the ground
};

/// Times are in s from the first sample. Whatever the run does not show is not a number.
struct DwellMetrics {
    double beginning = 0;     ///< of steer
    double completion = 0;    ///< of steer
    double peak_yaw_rate = 0; ///< rad/s: the first peak that the reversal of the steering causes
    double early_ratio = 0;   ///< the yaw rate 1 s after completion, over that peak
    double late_ratio = 0;    ///< the same 1.75 s after completion
    double displacement = 0;  ///< m towards the first steer, 1.07 s after the beginning
};

/// A 12-pole Butterworth low-pass with no phase shift: sixth order, run forward and then backward.
std::vector<double> phaseless_butterworth(std::vector<double> values, double cutoff, double interval);

/// `interval` is the s between samples, and `direction` is 1 if the first steer is to the left, or else −1.
DwellMetrics analyse_dwell(std::span<const DwellSample> samples, double interval, double direction);

} // namespace driveloop
