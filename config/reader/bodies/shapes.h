#pragma once

#include "config/reader/section.h"
#include "rt_core/collision/body_shape.h"

namespace driveloop {

/// m in each of a mesh's `units`.
double read_length_unit(const Section& shape);
/// The body's forward, left and up, in the mesh's axes.
Mat3 read_mesh_axes(const Section& shape);

/// The shape that one table gives by its `type` and that type's keys.
BodyShape read_body_shape(const Section& shape);

/// The tables [shape.NAME] of a unit or an object, in its own frame and in the order of their keys.
std::vector<BodyShape> read_body_shapes(const Section& body);

/// The box round all of them; empty() if there are none. `high.x` is the foremost point, `low.x` the
/// rearmost.
inline Bounds read_shape_bounds(const Section& body) {
    return bounds_of(read_body_shapes(body));
}

} // namespace driveloop
