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
    struct Known {
        PlanFrame frame;
        PlanBox box; ///< in the world's frame
    };

    /// For each stretch of road, by its box in the world, the layers that may lie under it.
    std::vector<std::vector<std::size_t>> layers_under(const std::vector<PlanBox>& stretches,
                                                       const Origin& origin);
    [[nodiscard]] Ground ground_of(const std::vector<std::size_t>& layers) const;

    const std::vector<PlacedLayer>* layers_;
    std::vector<Known> known_;
    std::size_t overlaps_ = 0; ///< of one stretch and one layer
};

} // namespace driveloop
