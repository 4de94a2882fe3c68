#pragma once

#include "rt_core/collision/body_shape.h"

namespace driveloop {

/// How two convex shapes lie to each other, in the world frame.
struct Separation {
    Vec3 normal;    ///< unit, from the second to the first
    double gap = 0; ///< m along it; negative for an overlap
    Vec3 point;     ///< m, midway between the nearest or deepest points
};

/// The gap along one direction, from the second to the first. No direction has more than the true gap.
inline double gap_along(const PlacedShape& first, const PlacedShape& second, const Vec3& normal) noexcept {
    return dot(first.support(-normal) - second.support(normal), normal);
}

/// The distance between the shapes, or else the shortest way out of their overlap.
Separation separation_of(const PlacedShape& first, const PlacedShape& second) noexcept;

} // namespace driveloop
