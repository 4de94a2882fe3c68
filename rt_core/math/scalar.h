#pragma once

#include "rt_core/math/elementary.h"

#include <algorithm>
#include <limits>

namespace driveloop {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();
inline constexpr double standard_gravity = 9.80665; ///< m/s²
inline constexpr double rpm = math::pi / 30;        ///< rad/s
inline constexpr double degree = math::pi / 180;    ///< rad
inline constexpr double bar = 1e5;                  ///< Pa

constexpr double square(double x) noexcept {
    return x * x;
}
constexpr double clamp01(double x) noexcept {
    return std::min(std::max(x, 0.0), 1.0);
}
/// Clamps to ±limit.
constexpr double limited(double x, double limit) noexcept {
    return std::min(std::max(x, -limit), limit);
}
constexpr double blend(double from, double to, double share) noexcept {
    return from + share * (to - from);
}
constexpr double move_towards(double from, double to, double most) noexcept {
    return std::min(std::max(to, from - most), from + most);
}
/// Rises from 0 at x ≤ 0 to 1 at x ≥ 1, with no slope at either end.
constexpr double smooth_step(double x) noexcept {
    const double t = clamp01(x);
    return t * t * (3 - 2 * t);
}
constexpr double as_number(bool flag) noexcept {
    return flag ? 1 : 0;
}

/// A first-order lag, exact for an input held over each step.
class Lag {
public:
    Lag() = default;
    Lag(double time_constant, double step)
        : share_(time_constant > 0 ? 1 - math::exp(-step / time_constant) : 1) {}

    void follow(double& value, double input) const noexcept { value += share_ * (input - value); }

private:
    double share_ = 1;
};

} // namespace driveloop
