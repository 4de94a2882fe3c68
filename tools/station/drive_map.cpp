#include "tools/station/drive_map.h"

#include "rt_core/lesson/lesson_settings.h"
#include "rt_core/world/model.h"
#include "tools/picture/ground_picture.h"
#include "tools/run/run_plan.h"

#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t tile_pixels = 256;
constexpr int outline_corners = 16;
constexpr int route_points = 1000;

Json outline_of(const BodyShape& shape) {
    const PlacedShape placed = PlacedShape::on(shape, {}, no_rotation);
    Json corners = Json::array();
    for (int i = 0; i < outline_corners; ++i) {
        const double angle = (i + 0.5) * 360 * degree / outline_corners;
        const Vec3 point = placed.support({std::cos(angle), std::sin(angle), 0});
        if (const Json corner{point.x, point.y}; corners.empty() || corners.back() != corner) {
            corners.push_back(corner);
        }
    }
    return corners;
}

Json bodies_of(const Model& model) {
    Json bodies = Json::array();
    for (const Body& body : model.scene.bodies()) {
        Json outlines = Json::array();
        for (const Collider& collider : body.colliders) {
            outlines.push_back(outline_of(collider.shape));
        }
        const char* kind = bodies.size() < model.vehicle.unit_count() ? "own"
                           : body.kind == BodyKind::loose             ? "loose"
                           : body.kind == BodyKind::fixed             ? "fixed"
                                                                      : "other";
        bodies.push_back({{"kind", kind}, {"outlines", outlines}});
    }
    return bodies;
}

} // namespace

Json map_features(const RunPlan& plan) {
    Json features{{"bodies", bodies_of(*plan.model)}, {"areas", Json::array()}, {"route", Json::array()}};
    if (!plan.scenario || !plan.scenario->lesson) {
        return features;
    }
    const LessonSettings& lesson = *plan.scenario->lesson;
    for (const MarkedArea& area : lesson.areas) {
        if (area.paint != MarkedArea::Paint::none) {
            features["areas"].push_back({{"pose", {area.pose.x, area.pose.y, area.pose.heading}},
                                         {"size", {area.length, area.width}},
                                         {"colour", area.colour}});
        }
    }
    for (int i = 0; lesson.route && i <= route_points; ++i) {
        const GroundPose pose = lesson.route->at(lesson.route->length() * i / route_points).pose;
        features["route"].push_back({pose.x, pose.y});
    }
    return features;
}

std::string map_tile(const Ground& ground, const GroundSettings& settings, PlanPoint corner, double side) {
    return draw_ground(
        picture_grid({corner, {corner.x + side, corner.y + side}}, tile_pixels),
        [&](PlanPoint place) { return look_of(settings, ground.at(place.x, place.y)); }, false);
}

} // namespace driveloop
