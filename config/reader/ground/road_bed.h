#pragma once

#include "io/text/problems.h"
#include "rt_core/terrain/ground.h"
#include "rt_core/terrain/spline_road.h"

namespace driveloop {

/// The layers of a ground so far, which roads without heights follow.
class RoadBed {
public:
    /// `layers` must outlive it, and may grow meanwhile.
    explicit RoadBed(const std::vector<PlacedLayer>& layers) : layers_(&layers) {}

    /// The road's points with the heights of the layers below, smoothed over so many m. Throws BadInput, at
    /// `origin`, once the roads lie over too many layers in all.
    std::vector<Vec3> follow(const SplineRoadSettings& road, const PlanFrame& frame, double smoothing,
                             const Origin& origin);

private:
    /// Those layers alone that may lie under one of these places in the world.
    GroundSettings below(const std::vector<PlanPoint>& places, const Origin& origin);

    const std::vector<PlacedLayer>* layers_;
    std::vector<PlanBox> boxes_; ///< of the layers, in the world's frame
    std::size_t looks_ = 0;      ///< at one layer under one place
};

} // namespace driveloop
