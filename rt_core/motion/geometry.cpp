#include "rt_core/motion/geometry.h"

#include "rt_core/math/ldlt.h"

#include <tuple>
#include <utility>

namespace driveloop {
namespace {

struct Attitude {
    Mat3 rotation;
    Vec3 pitch_axis;
};

inline Attitude attitude_of(const Pose& pose) noexcept {
    const auto [sr, cr] = math::sin_cos(pose[pose_axis::roll]);
    const auto [sp, cp] = math::sin_cos(pose[pose_axis::pitch]);
    const auto [sy, cy] = math::sin_cos(pose[pose_axis::yaw]);
    const Vec3 left{-sy, cy, 0};
    const Vec3 up{cy * sp, sy * sp, cp};
    return {{{cy * cp, sy * cp, -sp}, cr * left + sr * up, cr * up - sr * left}, left};
}

/// One of a pair of joints whose middle lies `radius` from the centre, towards `bearing`.
Vec3 paired_joint(double radius, double bearing, double aside) {
    const auto [sin, cos] = math::sin_cos(bearing * degree);
    return {radius * cos - aside * sin, radius * sin + aside * cos, 0};
}

} // namespace

GeometrySettings reference_hexapod() {
    GeometrySettings hexapod{.centre = {0, 0, 0.47752 + 0.22},
                             .head = {0, 0, 1.2},
                             .settled = {0, 0, -0.22, 0, 0, 0},
                             .axes = {{{-0.241, 0.259, 0.5, 0.6 * standard_gravity},
                                       {-0.259, 0.259, 0.5, 0.6 * standard_gravity},
                                       {-0.178, 0.178, 0.3, 0.5 * standard_gravity},
                                       {-21 * degree, 21 * degree, 30 * degree, 500 * degree},
                                       {-22 * degree, 22 * degree, 30 * degree, 500 * degree},
                                       {-22 * degree, 22 * degree, 40 * degree, 400 * degree}}}};
    // The bearings of a leg's two pairs, in degrees, and the side of its base pair that it takes.
    constexpr std::array<std::array<double, 3>, 6> legs{
        {{180, -120, 1}, {180, 120, -1}, {-60, 0, 1}, {-60, -120, -1}, {60, 120, 1}, {60, 0, -1}}};
    for (const auto& [base, top, side] : legs) {
        hexapod.legs.push_back({.base = paired_joint(0.7874, base, side * 0.1016),
                                .top = paired_joint(0.5715, top, -side * 0.1016),
                                .limits = {0.739, 1.039, 0.3, 5},
                                .bottom_end = 0.7187,
                                .top_end = 1.039});
    }
    return hexapod;
}

Geometry::Geometry(GeometrySettings settings)
    : settings_(std::move(settings)), plain_hexapod_(leg_count() == most_legs) {
    for (std::size_t i = 0; i < leg_count(); ++i) {
        const PlatformLeg& leg = settings_.legs[i];
        const Vec3 base = leg.base - settings_.centre;
        std::tie(tops_[0][i], tops_[1][i], tops_[2][i]) = std::tie(leg.top.x, leg.top.y, leg.top.z);
        std::tie(bases_[0][i], bases_[1][i], bases_[2][i]) = std::tie(base.x, base.y, base.z);
        if (leg.crank) {
            plain_hexapod_ = false;
            sides_[i] = std::copysign(1.0, dot(leg.top - base, cross(leg.crank->shaft, leg.crank->arm)));
        }
    }
    neutral_ = legs_at({});
}

// The arm's end lies at u cos θ + w sin θ from the crank's centre, and the top joint at d. The rod's length
// gives E cos θ + F sin θ = G, with E = d·u, F = d·w and 2 G = d² + u² − rod². Its two solutions are
//     (cos θ, sin θ) = (E G ± F S, F G ∓ E S) / (E² + F²), where S² = E² + F² − G²,
// and they meet at dead centre, where S = 0.
Geometry::CrankPlace Geometry::place_crank(std::size_t leg, const Vec3& to_top) const noexcept {
    const Crank& crank = *settings_.legs[leg].crank; // NOLINT(bugprone-unchecked-optional-access)
    const double e = dot(to_top, crank.arm);
    const double f = dot(to_top, cross(crank.shaft, crank.arm));
    const double g = 0.5 * (dot(to_top, to_top) + dot(crank.arm, crank.arm) - square(crank.rod));
    const double s = sides_[leg] * std::sqrt(e * e + f * f - g * g);
    return {e * g + f * s, f * g - e * s, e * e + f * f, s};
}

Legs Geometry::legs_at(const Pose& pose) const noexcept {
    const Mat3 r = attitude_of(pose).rotation;
    const auto& [x, y, z] = tops_;
    std::array<Legs, 3> span{};
    Legs legs{};
    for (std::size_t i = 0; i < most_legs; ++i) {
        span[0][i] = (r.x.x * x[i] + r.y.x * y[i]) + (r.z.x * z[i] + (pose[0] - bases_[0][i]));
        span[1][i] = (r.x.y * x[i] + r.y.y * y[i]) + (r.z.y * z[i] + (pose[1] - bases_[1][i]));
        span[2][i] = (r.x.z * x[i] + r.y.z * y[i]) + (r.z.z * z[i] + (pose[2] - bases_[2][i]));
        legs[i] = std::sqrt(square(span[0][i]) + square(span[1][i]) + square(span[2][i]));
    }
    for (std::size_t i = 0; i < most_legs && !plain_hexapod_; ++i) {
        if (i >= leg_count()) {
            legs[i] = 0;
        } else if (settings_.legs[i].crank) {
            const CrankPlace place = place_crank(i, {span[0][i], span[1][i], span[2][i]});
            legs[i] = std::isnan(place.leverage) ? place.leverage : math::atan2(place.sin, place.cos);
        }
    }
    return legs;
}

std::array<Geometry::Rod, most_legs> Geometry::rods_at(const Pose& pose) const noexcept {
    const auto [rotation, pitch_axis] = attitude_of(pose);
    std::array<Rod, most_legs> rods{};
    for (std::size_t i = 0; i < leg_count(); ++i) {
        const PlatformLeg& leg = settings_.legs[i];
        const Vec3 lever = rotation * leg.top;
        Vec3 rod = Vec3{pose[0], pose[1], pose[2]} + settings_.centre + lever - leg.base;
        if (const auto& crank = leg.crank) {
            const CrankPlace place = place_crank(i, rod);
            rod -= (1 / place.scale) * (place.cos * crank->arm + place.sin * cross(crank->shaft, crank->arm));
            rods[i].travel = place.leverage / crank->rod;
        }
        const Vec3 along = normalised(rod);
        const Vec3 moment = cross(lever, along);
        rods[i].push = {along.x, along.y, along.z, dot(moment, rotation.x), dot(moment, pitch_axis),
                        moment.z};
    }
    return rods;
}

LegSlopes Geometry::slopes_at(const Pose& pose) const noexcept {
    const auto rods = rods_at(pose);
    LegSlopes slopes{};
    for (std::size_t i = 0; i < leg_count(); ++i) {
        slopes[i] = scaled(1 / rods[i].travel, rods[i].push);
    }
    return slopes;
}

std::optional<Pose> Geometry::pose_of(const Legs& legs, const Pose& guess) const noexcept {
    constexpr int most_steps = 30;
    constexpr double longest_step = 0.2; // m or rad: a longer one could land in another assembly
    constexpr std::integral_constant<std::size_t, 6> axes;
    Pose pose = guess;
    Pose change{};
    for (int n = 0; n < most_steps; ++n) {
        const Legs reached = legs_at(pose);
        if (std::isnan(dot(reached, reached))) { // beyond a crank's reach: go half the way back
            change = scaled(0.5, change);
            pose = moved(pose, -1, change);
            continue;
        }
        const LegSlopes slopes = slopes_at(pose);
        std::array<double, 36> normal{};
        change = {};
        for (std::size_t a = 0; a < axes; ++a) {
            normal[a * 7] = as_number(!settings_.free[a]);
            for (std::size_t i = 0; i < leg_count() && settings_.free[a]; ++i) {
                change[a] += slopes[i][a] * (legs[i] - reached[i]);
                for (std::size_t b = 0; b <= a; ++b) {
                    normal[a * 6 + b] += as_number(settings_.free[b]) * slopes[i][a] * slopes[i][b];
                }
            }
        }
        factor_ldlt(normal.data(), axes);
        solve_ldlt(normal.data(), change.data(), axes);
        const double length = std::sqrt(dot(change, change));
        if (length < 1e-11) {
            return moved(pose, 1, change);
        }
        change = scaled(std::min(longest_step / length, 1.0), change);
        pose = moved(pose, 1, change);
    }
    return std::nullopt;
}

Legs Geometry::to_shares(const Legs& legs) const noexcept {
    Legs shares{};
    for (std::size_t i = 0; i < leg_count(); ++i) {
        const PlatformLeg& leg = settings_.legs[i];
        shares[i] = (legs[i] - leg.bottom_end) / (leg.top_end - leg.bottom_end);
    }
    return shares;
}

Legs Geometry::from_shares(const Legs& shares) const noexcept {
    Legs legs{};
    for (std::size_t i = 0; i < leg_count(); ++i) {
        legs[i] = blend(settings_.legs[i].bottom_end, settings_.legs[i].top_end, shares[i]);
    }
    return legs;
}

bool Geometry::within_travel(const Pose& pose) const noexcept {
    const auto within = [](double position, const AxisLimits& limits) {
        return position >= limits.low && position <= limits.high;
    };
    const Legs legs = legs_at(pose);
    for (std::size_t i = 0; i < pose.size(); ++i) {
        if (!within(pose[i], settings_.axes[i]) ||
            (i < leg_count() && !within(legs[i], settings_.legs[i].limits))) {
            return false;
        }
    }
    return true;
}

} // namespace driveloop
