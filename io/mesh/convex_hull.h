#pragma once

#include "rt_core/collision/body_shape.h"

#include <optional>

namespace driveloop {

/// The hull of the points, or of the `most_hull_vertices` that stand out most. Nothing if they span no
/// volume.
std::optional<Polyhedron> convex_hull(const std::vector<Vec3>& points);

/// The points without the given share of them that lies farthest to the left and right, as mirrors do.
std::vector<Vec3> without_outermost(std::vector<Vec3> points, double share);

} // namespace driveloop
