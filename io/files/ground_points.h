#pragma once

#include "io/text/csv_table.h"
#include "rt_core/math/vec3.h"

namespace driveloop {

/// Places at which the ground's height is asked for, in m in the world's frame. Each z is the height that the
/// surface must lie below, and unlimited if the table gives none. Throws BadInput.
std::vector<Vec3> read_ground_points(const CsvTable& table);

} // namespace driveloop
