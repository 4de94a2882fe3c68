#pragma once

#include "rt_core/math/vec3.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The linear system of one step, A Δu = b, with A = M + hθD + h²θ²K and b an impulse.
//
// The speeds u are the body's six (linear, then angular; body frame), two of suspension and two of wheel
// spin for each axle, and the driveline's shafts. Axles meet only through the body and the driveline's rows.
namespace driveloop {

using Vec2 = std::array<double, 2>;
using Mat2 = std::array<Vec2, 2>;
using Vec6 = std::array<double, 6>;
using Mat6 = std::array<double, 36>; ///< row-major

constexpr Vec6 stacked(const Vec3& linear, const Vec3& angular) noexcept {
    return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}
constexpr Vec3 linear_part(const Vec6& a) noexcept {
    return {a[0], a[1], a[2]};
}
constexpr Vec3 angular_part(const Vec6& a) noexcept {
    return {a[3], a[4], a[5]};
}
constexpr double dot(const Vec2& a, const Vec2& b) noexcept {
    return a[0] * b[0] + a[1] * b[1];
}
constexpr double dot(const Vec6& a, const Vec6& b) noexcept {
    return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}
/// a += k b. `b` is a copy, so that the compiler knows the two apart and can use vector instructions.
template <std::size_t N>
constexpr void add_scaled(std::array<double, N>& a, double k, const std::array<double, N> b) noexcept {
    for (std::size_t i = 0; i < N; ++i) {
        a[i] += k * b[i];
    }
}
/// m += k a bᵀ, for a product that is symmetric: only the lower triangle is kept right.
constexpr void add_outer(Mat6& m, double k, const Vec6 a, const Vec6 b) noexcept {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < 6; ++i) {
        const double scale = k * a[i];
#pragma GCC unroll 6
        for (std::size_t j = 0; j <= (i | 1U); ++j) {
            m[6 * i + j] += scale * b[j];
        }
    }
}

struct TimeStep {
    double length = 0; ///< s
    /// How far into the step smooth forces are taken. Just over ½ damps only what the step cannot resolve.
    double theta = 0.55;
};

/// Dry friction on one speed: it holds the speed at zero if its capacity allows, and else opposes it.
struct Friction {
    double capacity = 0;     ///< N·m, set before each solve
    double torque = 0;       ///< N·m, found by the solve
    std::int8_t sliding = 0; ///< the sign of the speed, 0 while stuck; the next solve starts from it
};

struct AxleEquations {
    Mat2 travel_travel{};
    std::array<Vec6, 2> travel_body{};
    Mat2 travel_spin{}; ///< [travel][spin]
    Mat2 spin_spin{};
    std::array<Vec6, 2> spin_body{};
    Vec2 travel_impulse{};
    Vec2 spin_impulse{};
};

enum Shaft : std::uint8_t { engine_shaft, input_shaft, output_shaft, shaft_count };
using ShaftValues = std::array<double, shaft_count>;

/// A clutch, gear or lock: friction on a weighted sum of shaft speeds and wheel spins.
struct DriveRow {
    ShaftValues shafts{};
    std::span<const double> wheels; ///< empty, or one weight for each wheel
    Friction friction;
    /// While stuck, the row's speed is held to `drift − compliance × torque`: zero, unless it is elastic.
    double compliance = 0; ///< rad/s per N·m
    double drift = 0;      ///< rad/s
    double speed = 0;      ///< rad/s, found by the solve
};

struct StepEquations {
    Mat6 body{};
    Vec6 body_impulse{};
    std::vector<AxleEquations> axles;

    std::array<ShaftValues, shaft_count> shaft_inverse{}; ///< the inverse of the shafts' block of A
    ShaftValues shaft_impulse{};

    /// The speeds before the step, for the rows that hold one at zero.
    std::vector<double> spins;
    ShaftValues shaft_speeds{};

    std::vector<Friction> wheel_friction; ///< brakes, rolling resistance and gear losses
    std::vector<DriveRow> rows;
};

/// Δu.
struct SpeedChanges {
    Vec6 body{};
    std::vector<Vec2> travel;
    std::vector<double> spins;
    ShaftValues shafts{};
};

} // namespace driveloop
