#pragma once

#include "rt_core/math/vec3.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The linear system of one step, A Δu = b, with A = M + hθD + h²θ²K and b an impulse.
//
// The speeds u are each body's six (linear, then angular; in its own frame), two of suspension and two of
// wheel spin for each axle, and the driveline's shafts. Axles meet only through the bodies and the
// driveline's rows.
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

constexpr Vec2 operator*(const Mat2& m, const Vec2& a) noexcept {
    return {dot(m[0], a), dot(m[1], a)};
}
constexpr std::array<Vec6, 2> operator*(const Mat2& m, const std::array<Vec6, 2>& rows) noexcept {
    std::array<Vec6, 2> product{};
    for (std::size_t i = 0; i < 6; ++i) {
        product[0][i] = m[0][0] * rows[0][i] + m[0][1] * rows[1][i];
        product[1][i] = m[1][0] * rows[0][i] + m[1][1] * rows[1][i];
    }
    return product;
}
constexpr Mat2 inverse(const Mat2& m) noexcept {
    const double scale = 1 / (m[0][0] * m[1][1] - m[0][1] * m[1][0]);
    return {{{scale * m[1][1], -scale * m[0][1]}, {-scale * m[1][0], scale * m[0][0]}}};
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

struct BodyEquations {
    Mat6 matrix{};
    Vec6 impulse{};
    std::size_t first_axle = 0;
    std::size_t axles = 0;
    /// A joint ties a body to one that comes before it. Its block of A is kept by the leader's speeds.
    bool joined = false;
    std::size_t leader = 0;
    std::array<Vec6, 6> by_leader{};
};

/// One unit's part of the equations, with its axles and wheels counted from its own first.
struct UnitEquations {
    Mat6& body;
    Vec6& body_impulse;
    std::span<AxleEquations> axles;
    std::span<double> spins;
    std::span<Friction> wheel_friction;
};

struct StepEquations {
    std::vector<BodyEquations> bodies;
    std::vector<AxleEquations> axles;

    std::array<ShaftValues, shaft_count> shaft_inverse{}; ///< the inverse of the shafts' block of A
    ShaftValues shaft_impulse{};

    /// The speeds before the step, for the rows that hold one at zero.
    std::vector<double> spins;
    ShaftValues shaft_speeds{};

    std::vector<Friction> wheel_friction; ///< brakes, rolling resistance and gear losses
    std::vector<DriveRow> rows;

    [[nodiscard]] UnitEquations of_unit(std::size_t unit) noexcept {
        BodyEquations& body = bodies[unit];
        return {body.matrix, body.impulse, std::span(axles).subspan(body.first_axle, body.axles),
                std::span(spins).subspan(2 * body.first_axle, 2 * body.axles),
                std::span(wheel_friction).subspan(2 * body.first_axle, 2 * body.axles)};
    }
};

/// One unit's part of Δu.
struct UnitChanges {
    const Vec6& body;
    std::span<const Vec2> travel;
    std::span<const double> spins;
};

/// Δu.
struct SpeedChanges {
    std::vector<Vec6> bodies;
    std::vector<Vec2> travel;
    std::vector<double> spins;
    ShaftValues shafts{};

    [[nodiscard]] UnitChanges of_unit(std::size_t unit, std::size_t first_axle) const noexcept {
        return {bodies[unit], std::span(travel).subspan(first_axle),
                std::span(spins).subspan(2 * first_axle)};
    }
};

} // namespace driveloop
