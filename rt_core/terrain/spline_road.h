#pragma once

#include "rt_core/math/vec3.h"
#include "rt_core/terrain/layer.h"

#include <functional>
#include <memory>
#include <vector>

namespace driveloop {

struct SplineRoadSettings {
    std::vector<Vec3> points; ///< m, on the centre line; at least two, and no two in a row at one place
    bool closed = false;      ///< the last point leads back to the first
    double width = 7;         ///< m
    double verge = 4;         ///< m on each side, over which the road blends into the ground below
    double bank = 0;          ///< rise per metre to the left
    double crown = 0;         ///< fall per metre from the centre line to each side
};

/// A road along the natural cubic spline through the points. Its ends are round.
std::shared_ptr<const Layer> make_spline_road(const SplineRoadSettings& settings);

/// The settings of a layer that is such a road, with a point every two metres or less. Nothing for another.
std::optional<SplineRoadSettings> road_of(const Layer& layer);

/// Whether a layer is such a road that lies wholly in its plane z = 0.
bool is_level_road(const Layer& layer) noexcept;

/// Points a few metres apart along the same line, at the ground's height averaged over `smoothing` m of road.
/// The height is asked for once at each, in their order.
std::vector<Vec3> follow_ground(const SplineRoadSettings& settings, double smoothing,
                                const std::function<double(PlanPoint)>& ground_height);

} // namespace driveloop
