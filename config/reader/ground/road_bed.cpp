#include "config/reader/ground/road_bed.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace driveloop {
namespace {

constexpr std::size_t most_looks = 5'000'000;
constexpr std::size_t least_looks = 10; ///< what it costs to take a layer up at all

} // namespace

GroundSettings RoadBed::below(const std::vector<PlanPoint>& places, const Origin& origin) {
    for (const PlacedLayer& placed : std::span(*layers_).subspan(boxes_.size())) {
        boxes_.push_back(placed.endless ? PlanBox::centred(unlimited, unlimited)
                                        : PlanFrame(placed.pose).around(placed.layer->extent()));
    }
    std::vector<PlanBox> spots(places.size());
    std::ranges::transform(places, spots.begin(), [](PlanPoint place) { return PlanBox{place, place}; });
    const BoxTree road(spots);
    GroundSettings near;
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
        const PlanBox& box = boxes_[i];
        const auto meets = [&](const PlanBox& part) {
            return part.low.x <= box.high.x && part.high.x >= box.low.x && part.low.y <= box.high.y &&
                   part.high.y >= box.low.y;
        };
        std::size_t looks = 0;
        road.search(meets, [&](std::size_t) { ++looks; });
        if (looks > 0) {
            near.layers.push_back((*layers_)[i]);
            near.layers.back().surface.reset();
            looks_ += std::max(looks, least_looks);
        }
        if (looks_ > most_looks) {
            throw BadInput(
                origin,
                fmt::format("the roads so far follow more than {} million heights of what lies below them",
                            most_looks / 1'000'000),
                "Lay fewer roads over one another, or give their points heights.");
        }
    }
    return near;
}

std::vector<Vec3> RoadBed::follow(const SplineRoadSettings& road, const PlanFrame& frame, double smoothing,
                                  const Origin& origin) {
    std::vector<PlanPoint> places;
    follow_ground(road, 0, [&](PlanPoint own) {
        places.push_back(frame.to_world(own));
        return 0.0;
    });
    const Ground ground(below(places, origin));
    return follow_ground(road, smoothing, [&](PlanPoint own) {
        const PlanPoint place = frame.to_world(own);
        return ground.at(place.x, place.y).height;
    });
}

} // namespace driveloop
