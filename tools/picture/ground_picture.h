#pragma once

#include "rt_core/terrain/ground.h"

#include <array>
#include <functional>
#include <string>

namespace driveloop {

using PictureColour = std::array<double, 3>; ///< sRGB, 0 to 255

struct GroundLook {
    double height = 0; ///< m
    PictureColour colour{};
};

/// The area that holds all that is on a ground, and its start.
PlanBox area_of_interest(const GroundSettings& ground);
/// Square pixels over an area, with north up and `pixels` along the longer side.
GridFrame picture_grid(const PlanBox& area, std::size_t pixels);
/// A point in the colour of its surface or its soil.
GroundLook look_of(const GroundSettings& settings, const GroundPoint& point);

/// A PNG file of the ground from above, lit from the north-west and paler where it is higher. Pictures that
/// are to be tiled are not `tinted` so, since each has its own heights.
std::string draw_ground(const GridFrame& grid, const std::function<GroundLook(PlanPoint)>& look,
                        bool tinted = true);

} // namespace driveloop
