#include "config/reader/ground/road_bed.h"

#include <fmt/core.h>

#include <cmath>
#include <span>

namespace driveloop {
namespace {

constexpr std::size_t places_per_stretch = 4;
constexpr std::size_t most_overlaps = 500'000;

} // namespace

std::vector<std::vector<std::size_t>> RoadBed::layers_under(const std::vector<PlanBox>& stretches,
                                                            const Origin& origin) {
    for (const PlacedLayer& placed : std::span(*layers_).subspan(known_.size())) {
        const PlanFrame frame(placed.pose);
        known_.push_back({frame, placed.endless ? PlanBox::centred(unlimited, unlimited)
                                                : frame.around(placed.layer->extent())});
    }
    const BoxTree road(stretches);
    std::vector<std::vector<std::size_t>> under(stretches.size());
    for (std::size_t i = 0; i < known_.size(); ++i) {
        const PlacedLayer& placed = (*layers_)[i];
        const auto may_lie_under = [&](const PlanBox& part) {
            // A road that runs aslant fills little of its box.
            return part.meets(known_[i].box) &&
                   (placed.endless || placed.layer->comes_near(known_[i].frame.to_own(part.centre()),
                                                               std::hypot(part.length(), part.width()) / 2));
        };
        road.search(may_lie_under, [&](std::size_t stretch) {
            under[stretch].push_back(i);
            ++overlaps_;
        });
        if (overlaps_ > most_overlaps) {
            throw BadInput(
                origin,
                fmt::format(
                    "the roads so far lie on a layer or a road more than {} times, counted every 16 m",
                    most_overlaps),
                "Lay fewer over one another, or give the roads' points heights.");
        }
    }
    return under;
}

Ground RoadBed::ground_of(const std::vector<std::size_t>& layers) const {
    GroundSettings settings;
    settings.layers.reserve(layers.size());
    for (const std::size_t index : layers) {
        const PlacedLayer& placed = (*layers_)[index];
        settings.layers.push_back({placed.layer, placed.pose, placed.height, placed.laying, placed.endless});
    }
    return Ground(settings);
}

std::vector<Vec3> RoadBed::follow(const SplineRoadSettings& road, const PlanFrame& frame, double smoothing,
                                  const Origin& origin) {
    const std::vector<Vec3> line = follow_ground(road, 0, [](PlanPoint) { return 0.0; });
    std::vector<PlanBox> stretches((line.size() + places_per_stretch - 1) / places_per_stretch);
    for (std::size_t i = 0; i < line.size(); ++i) {
        stretches[i / places_per_stretch].include(frame.to_world({line[i].x, line[i].y}));
    }
    const auto under = layers_under(stretches, origin);
    std::size_t current = 0;
    Ground ground = ground_of(under[current]);
    std::size_t count = 0;
    return follow_ground(road, smoothing, [&](PlanPoint own) {
        const std::size_t stretch = count++ / places_per_stretch;
        if (stretch != current && under[stretch] != under[current]) {
            ground = ground_of(under[stretch]);
        }
        current = stretch;
        const PlanPoint place = frame.to_world(own);
        return ground.at(place.x, place.y).height;
    });
}

} // namespace driveloop
