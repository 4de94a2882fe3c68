#pragma once

#include "rt_core/terrain/grid_frame.h"
#include "rt_core/terrain/layer.h"

#include <memory>
#include <vector>

namespace driveloop {

/// Heights at the centres of cells. They are kept as offsets, so that four bytes hold a mountain to 0.1 mm.
struct HeightGrid {
    GridFrame frame;
    double datum = 0;           ///< m
    double scale = 1;           ///< m for each unit of an offset
    std::vector<float> offsets; ///< row by row; NaN where there is no data
};

/// Bilinear between the cells' centres. Cells with no data are filled ring by ring from the outside, each
/// with the mean of its neighbours that have a height. At least one cell must have data.
std::shared_ptr<const Layer> make_height_map(HeightGrid grid);

} // namespace driveloop
