#pragma once

#include "rt_core/motion/forecast.h"
#include "rt_core/motion/pose.h"
#include "rt_core/motion/ride.h"
#include "rt_core/motion/turn_forecast.h"

namespace driveloop {

/// Foresees the cue in all six axes. Most of the sideways force is the speed times the yaw rate, and braking
/// must end when the vehicle stands. What that leaves is foreseen from its own past.
class CueForecast {
public:
    static constexpr std::size_t time_count = 11;
    using Times = std::array<double, time_count>; ///< s from now

    /// Once each Forecast::period. `cue` is the mean since the last time, and `gains` are those that made it.
    [[nodiscard]] std::array<Pose, time_count> foresee(const Pose& cue, const Ride& ride, const Pose& gains,
                                                       const Times& times) noexcept;

private:
    [[nodiscard]] double still_rolling(double time) const noexcept;

    std::array<Forecast, 6> rests_{};
    TurnForecast turn_;
    double speed_ = 0;   ///< m/s, either way
    double slowing_ = 0; ///< m/s², smoothed
};

} // namespace driveloop
