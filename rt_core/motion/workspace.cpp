#include "rt_core/motion/workspace.h"

#include "rt_core/math/ldlt.h"

namespace driveloop {
namespace {

using Kind = GeometryFlaw::Kind;
using Matrix = std::array<double, 36>;
constexpr std::size_t size = 6;

/// A load on the platform may be magnified this much in a leg, and a crank's torque in its rod.
constexpr double greatest_magnification = 20;

Pose diagonal_of_inverse(Matrix matrix) {
    factor_ldlt(matrix.data(), size);
    Pose diagonal{};
    for (std::size_t i = 0; i < size; ++i) {
        Pose column{};
        column[i] = 1;
        solve_ldlt(matrix.data(), column.data(), size);
        diagonal[i] = column[i];
    }
    return diagonal;
}

// Let row i of P be rod i's push on the free axes, with moments divided by the platform's radius. A unit load
// on axis a needs rod forces of size √((PᵀP)⁻¹)ₐₐ. When that grows without bound some rods only repeat the
// others, and the greatest entry on the diagonal of (P Pᵀ)⁻¹ belongs to the one that does so most.
std::optional<std::size_t> singular_leg(const Geometry& geometry, const Pose& pose) {
    const GeometrySettings& settings = geometry.settings();
    double radius = 1e-6;
    for (const PlatformLeg& leg : settings.legs) {
        radius = std::max(radius, norm(leg.top));
    }
    const auto rods = geometry.rods_at(pose);
    LegSlopes rows{};
    LegSlopes columns{};
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t a = 0; a < size; ++a) {
            rows[i][a] = columns[a][i] = as_number(settings.free[a]) * rods[i].push[a] / (a < 3 ? 1 : radius);
        }
    }
    Matrix by_axes{};
    Matrix by_legs{};
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < size; ++j) {
            by_axes[i * size + j] = dot(columns[i], columns[j]);
            by_legs[i * size + j] = dot(rows[i], rows[j]);
        }
        by_axes[i * size + i] += settings.free[i] ? 1e-9 : 1;
        by_legs[i * size + i] += i < geometry.leg_count() ? 1e-9 : 1e9;
    }
    if (std::ranges::max(diagonal_of_inverse(by_axes)) < square(greatest_magnification)) {
        return std::nullopt;
    }
    const Pose repeats = diagonal_of_inverse(by_legs);
    return static_cast<std::size_t>(std::ranges::max_element(repeats) - repeats.begin());
}

std::optional<GeometryFlaw> flaw_at(const Geometry& geometry, const Pose& pose) {
    const auto rods = geometry.rods_at(pose);
    const Legs legs = geometry.legs_at(pose);
    for (std::size_t i = 0; i < geometry.leg_count(); ++i) {
        const PlatformLeg& leg = geometry.settings().legs[i];
        const double slack = 1e-3 * std::abs(leg.top_end - leg.bottom_end); // for rounded drawings
        const auto [low, high] = std::minmax(leg.bottom_end, leg.top_end);
        if (std::isnan(legs[i])) {
            return GeometryFlaw{Kind::out_of_reach, i, pose};
        }
        if (pose == Pose{} ? legs[i] <= leg.limits.low + slack || legs[i] >= leg.limits.high - slack
                           : legs[i] < low - slack || legs[i] > high + slack) {
            return GeometryFlaw{Kind::out_of_range, i, pose};
        }
        if (leg.crank && greatest_magnification * std::abs(rods[i].travel) < norm(leg.crank->arm)) {
            return GeometryFlaw{Kind::dead_centre, i, pose};
        }
    }
    const auto leg = singular_leg(geometry, pose);
    return leg ? std::optional(GeometryFlaw{Kind::singular, *leg, pose}) : std::nullopt;
}

} // namespace

double reach_towards(const Geometry& geometry, const Pose& pose) {
    // The travel need not be convex, so walk out to its first edge before closing in on it.
    constexpr int strides = 8;
    constexpr int halvings = 16;
    double inside = 0;
    double stride = 1.0 / strides;
    while (inside < 1 && geometry.within_travel(scaled(inside + stride, pose))) {
        inside += stride;
    }
    for (int n = 0; n < halvings && inside < 1; ++n) {
        stride /= 2;
        inside += geometry.within_travel(scaled(inside + stride, pose)) ? stride : 0;
    }
    return inside;
}

std::vector<Pose> edge_of_travel(const Geometry& geometry, std::size_t mixed) {
    // Multiples of the roots of primes spread evenly, and are the same on every machine.
    constexpr Pose primes{2, 3, 5, 7, 11, 13};
    std::vector<Pose> edge;
    for (std::size_t n = 0; n < 2 * size + mixed; ++n) {
        Pose way{};
        double greatest = 0;
        for (std::size_t a = 0; a < size; ++a) {
            const AxisLimits& limits = geometry.settings().axes[a];
            const double share = n < 2 * size
                                     ? as_number(a == n / 2) * (n % 2 == 0 ? -1 : 1)
                                     : 2 * std::fmod(static_cast<double>(n) * std::sqrt(primes[a]), 1) - 1;
            way[a] = share * (share < 0 ? -limits.low : limits.high);
            greatest = std::max(greatest, way[a] != 0 ? std::abs(share) : 0);
        }
        way = scaled(greatest > 0 ? 1 / greatest : 0, way);
        edge.push_back(scaled(reach_towards(geometry, way), way));
    }
    return edge;
}

std::optional<GeometryFlaw> find_flaw(const Geometry& geometry) {
    constexpr int strides = 12;
    for (const Pose& pose : {Pose{}, geometry.settings().settled}) {
        if (const auto flaw = flaw_at(geometry, pose)) {
            return flaw;
        }
    }
    std::vector<Pose> ends = edge_of_travel(geometry, 200);
    ends.push_back(geometry.settings().settled);
    for (const Pose& end : ends) {
        for (int n = 1; n <= strides; ++n) {
            if (const auto flaw = flaw_at(geometry, scaled(static_cast<double>(n) / strides, end))) {
                return flaw;
            }
        }
    }
    return std::nullopt;
}

} // namespace driveloop
