#include "rt_core/terrain/layer.h"

#include <array>

namespace driveloop {
namespace {

constexpr double vehicle_reach = 3; ///< m from a vehicle's centre to its far wheels
constexpr double level_enough = 0.05;

/// The steepest rise from a place to the ground that a vehicle would cover there. Each gap in the layer
/// counts as a cliff.
double unevenness(const Layer& layer, PlanPoint place) {
    const PlanBox extent = layer.extent();
    const auto height = [&](PlanPoint p) {
        const auto point = extent.contains(p) && layer.measured(p.x, p.y) ? layer.at(p.x, p.y) : std::nullopt;
        return point ? std::optional(point->height) : std::nullopt;
    };
    const auto centre = height(place);
    if (!centre) {
        return unlimited;
    }
    double steepest = 0;
    double gaps = 0;
    constexpr std::array shares{-1.0, -0.6, -0.25, 0.25, 0.6, 1.0};
    for (const double along : shares) {
        for (const double across : shares) {
            const PlanPoint offset{along * vehicle_reach, across * vehicle_reach};
            const auto other = height({place.x + offset.x, place.y + offset.y});
            const double distance = std::sqrt(square(offset.x) + square(offset.y));
            steepest = std::max(steepest, std::abs(other.value_or(*centre) - *centre) / distance);
            gaps += as_number(!other);
        }
    }
    return steepest + gaps;
}

} // namespace

std::optional<LayerPoint> Layer::beyond(double x, double y) const noexcept {
    const PlanPoint edge = extent().nearest({x, y});
    std::optional<LayerPoint> point = at(edge.x, edge.y);
    if (point) {
        point->slope_x *= as_number(edge.x == x);
        point->slope_y *= as_number(edge.y == y);
    }
    return point;
}

PlanPose Layer::start() const {
    const PlanBox box = extent();
    const double heading = box.width() > 1.5 * box.length() ? math::pi / 2 : 0;
    if (unevenness(*this, {}) < level_enough) {
        return {0, 0, heading};
    }
    constexpr int places = 30; // each way from the centre
    const PlanPoint centre = box.centre();
    PlanPoint best = centre;
    double least = unlimited;
    for (int row = -places; row <= places; ++row) {
        for (int column = -places; column <= places; ++column) {
            const PlanPoint share{0.5 * column / places, 0.5 * row / places};
            const PlanPoint place{centre.x + share.x * box.length(), centre.y + share.y * box.width()};
            const double cost = unevenness(*this, place) + 0.5 * (square(share.x) + square(share.y));
            if (cost < least) {
                least = cost;
                best = place;
            }
        }
    }
    return {best.x, best.y, heading};
}

} // namespace driveloop
