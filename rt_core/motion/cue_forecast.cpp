#include "rt_core/motion/cue_forecast.h"

namespace driveloop {
namespace {

/// s: a bend or a stop lasts, but a body on springs cannot go on rising, rolling or pitching.
constexpr Pose lasting_times{3, 2, 0.1, 0.1, 0.1, 2};
constexpr double slowing_smoothing = 0.15; // the share of a sample that is taken in
// A crash must not wind the forecast up.
constexpr double greatest_speed = 100;  // m/s
constexpr double greatest_yaw_rate = 2; // rad/s

} // namespace

/// 1 until shortly before the vehicle would stand, and 0 soon after.
double CueForecast::still_rolling(double time) const noexcept {
    constexpr double least_slowing = 0.1; // m/s²
    return slowing_ > least_slowing ? 1 / (1 + square(square(square(time * slowing_ / (speed_ + 1e-3))))) : 1;
}

std::array<Pose, CueForecast::time_count>
CueForecast::foresee(const Pose& cue, const Ride& ride, const Pose& gains, const Times& times) noexcept {
    const double speed = limited(ride.speed, greatest_speed);
    slowing_ = blend(slowing_, (speed_ - std::abs(speed)) / Forecast::period, slowing_smoothing);
    speed_ = std::abs(speed);
    Times yaw_rates{};
    turn_.add(limited(ride.angular_velocity.z, greatest_yaw_rate));
    turn_.predict(times, yaw_rates);

    const Pose per_yaw_rate{0, gains[pose_axis::sway] * speed, 0, 0, 0, gains[pose_axis::yaw]};
    std::array<Pose, time_count> expected{};
    for (std::size_t a = 0; a < cue.size(); ++a) {
        Times rest{};
        rests_[a].add(cue[a] - per_yaw_rate[a] * turn_.latest(), lasting_times[a]);
        rests_[a].predict(times, lasting_times[a], rest);
        for (std::size_t k = 0; k < time_count; ++k) {
            expected[k][a] = rest[k] + per_yaw_rate[a] * yaw_rates[k];
        }
    }
    for (std::size_t k = 0; k < time_count; ++k) {
        expected[k][pose_axis::surge] *= still_rolling(times[k]);
    }
    return expected;
}

} // namespace driveloop
