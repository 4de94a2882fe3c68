#pragma once

#include "drivers/telemetry/vehicle_sample.h"

#include <cstdint>
#include <optional>

namespace driveloop {

/// Takes a sample in each tick, and gives one at each multiple of a period, with no aliasing to speak of.
///
/// Sampling at the rate r folds every frequency near a multiple of r down to near zero, which is where a
/// motion rig is most sensitive. So each output is the mean of the last three periods, weighted by a
/// quadratic B-spline. Its gain at the frequency f is sinc³(f/r), with a triple zero at each of those
/// multiples. It never overshoots, and it delays every frequency by 1.5 periods. The weights are taken at the
/// ticks' own times, so the period need not be a whole number of steps.
class GridFilter {
public:
    /// Without `smooth`, each output is the sample of the first tick at or after its time.
    GridFilter(double rate, bool smooth) noexcept : rate_(rate), smooth_(smooth) {}

    /// Samples must begin at time 0, and be no further apart than a period.
    std::optional<VehicleSample> feed(const VehicleSample& sample) noexcept;

private:
    using Numbers = std::array<double, sizeof(MotionSample) / sizeof(double)>;
    struct Sum {
        Numbers numbers{};
        double weight = 0;
    };

    double rate_; ///< Hz
    bool smooth_;
    std::uint64_t next_ = 0;    ///< the number of the next output
    std::array<Sum, 3> sums_{}; ///< of the next three, by their numbers modulo 3
};

} // namespace driveloop
