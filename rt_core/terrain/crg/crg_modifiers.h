#pragma once

#include "rt_core/math/vec3.h"
#include "rt_core/terrain/crg/crg_data.h"

// From what a file says to the shapes that are evaluated.
namespace driveloop {

/// Applies the scales, and gives every hole a height. At least one height must be measured.
void reshape(CrgGrid& grid, const CrgModifiers& modifiers);

/// Where each cross section meets the reference line, from its start; z is 0.
std::vector<Vec3> line_nodes(const CrgGrid& grid);
/// m: the reference line's height at each cross section.
std::vector<double> line_heights(const CrgGrid& grid);

} // namespace driveloop
