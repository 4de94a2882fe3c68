#include "tools/view/vehicle/body_plan.h"

#include "rt_core/world/vehicle.h"

namespace driveloop {
namespace {

constexpr std::array<Srgb, 6> usual_colours{
    {{24, 84, 160}, {170, 32, 30}, {215, 215, 210}, {36, 104, 72}, {222, 160, 30}, {70, 74, 82}}};

constexpr double over_hatch = 0.45; ///< m from the roof to the eye; any lower, and the roof fills the screen

BodyShape box_shape(const Vec3& low, const Vec3& high) {
    return {.centre = 0.5 * (low + high), .polyhedron = make_box(high - low)};
}

/// For a unit whose file gives none: a hull round its wheels, and a cabin on that.
std::vector<BodyShape> guess_shapes(const UnitSettings& unit, bool leads) {
    const double radius = unit.tracks ? 1.5 * unit.tracks->road_wheel_radius : unit.tyres.front().radius;
    const double half = unit.supports().front().track / 2 + 0.3 * radius;
    const double front = unit.supports().front().x + 2.4 * radius;
    const double rear = unit.supports().back().x - 2.8 * radius;
    const double waist = 2.6 * radius;
    const bool small = leads && radius < 0.42;
    return {
        box_shape({rear, -half, 0.7 * radius}, {front, half, waist}),
        box_shape({small ? blend(rear, front, 0.15) : rear, -0.95 * half, waist},
                  {small ? blend(rear, front, 0.7) : front, 0.95 * half, small ? waist + 0.6 : waist + 1.6})};
}

bool holds(const BodyShape& shape, const Vec3& point) {
    return std::ranges::all_of(region_of(shape),
                               [&](const HalfSpace& half) { return dot(half.normal, point) < half.reach; });
}

/// A low vehicle is driven from the middle of its highest shape, and a tall one from its front.
Vec3 guess_eye(const BodyPlan& plan) {
    const Bounds top = std::ranges::max(plan.shapes, {}, [](const BodyShape& shape) {
                           return shape.bounds().high.z;
                       }).bounds();
    if (plan.bounds.high.z < 2.5) {
        return {blend(top.low.x, top.high.x, 0.52), 0.22 * top.size().y, top.high.z - 0.22};
    }
    const Bounds front = std::ranges::max(plan.shapes, {}, [](const BodyShape& shape) {
                             return shape.bounds().high.x;
                         }).bounds();
    return {front.high.x - 1.1, 0.25 * front.size().y, std::min(front.high.z - 0.45, 2.4)};
}

void seat_driver(const VehicleSettings& vehicle, const VehicleLook& look, std::vector<BodyPlan>& plans) {
    Vec3 eye = vehicle.head ? *vehicle.head : guess_eye(plans.front());
    if (look.right_hand_drive) {
        eye.y = std::abs(eye.y) * (*look.right_hand_drive ? -1 : 1);
    }
    for (std::size_t u = 0; u < own_unit_count(vehicle); ++u) {
        const Vec3 own = eye - frame_offset(vehicle, u);
        for (std::size_t s = 0; s < plans[u].shapes.size(); ++s) {
            if (const BodyShape& shape = plans[u].shapes[s]; holds(shape, own)) {
                plans[u].eye = own;
                if (vehicle.unit.tracks || shape.kind != ShapeKind::polyhedron) { // head out of a hatch
                    plans[u].eye = {own.x, own.y, plans[u].bounds.high.z + over_hatch};
                } else {
                    plans[u].cab = s;
                }
                return;
            }
        }
    }
    eye.z = vehicle.unit.tracks ? std::max(eye.z, plans.front().bounds.high.z + over_hatch) : eye.z;
    plans.front().eye = eye;
}

BodyStyle style_of(const BodyPlan& plan, BodyStyle of_first) {
    if (plan.cab && plan.eye) {
        const Bounds cab = plan.shapes[*plan.cab].bounds();
        return plan.bounds.high.z < 1.9               ? BodyStyle::car
               : cab.size().x > 6 && cab.low.z < 0.45 ? BodyStyle::bus
               : cab.high.x - plan.eye->x < 2 && plan.bounds.high.x - cab.high.x < 0.6 && plan.leads
                   ? BodyStyle::truck
                   : BodyStyle::utility;
    }
    if (plan.joint && can_uncouple(plan.joint->type)) {
        return plan.joint->type == JointType::ball && plan.bounds.size().z > 1.8 ? BodyStyle::caravan
                                                                                 : BodyStyle::box;
    }
    return of_first == BodyStyle::bus ? BodyStyle::bus : BodyStyle::plain;
}

} // namespace

std::vector<BodyPlan> plan_bodies(const VehicleSettings& vehicle, const std::vector<BodySettings>& bodies,
                                  const VehicleLook& look, std::size_t paint) {
    std::vector<BodyPlan> plans(vehicle.unit_count());
    for (std::size_t u = 0; u < plans.size(); ++u) {
        BodyPlan& plan = plans[u];
        plan.unit = vehicle.unit_at(u);
        plan.leads = u == 0;
        plan.shapes = bodies[u].shapes.empty() ? guess_shapes(plan.unit, plan.leads) : bodies[u].shapes;
        plan.bounds = bounds_of(plan.shapes);
        plan.model = look.units[u].model;
        if (u > 0) {
            plan.joint = plans[vehicle.followers[u - 1].leader].towing = vehicle.followers[u - 1].joint;
        }
    }
    seat_driver(vehicle, look, plans);
    for (std::size_t u = 0; u < plans.size(); ++u) {
        const UnitLook& given = look.units[u];
        plans[u].style =
            given.style == BodyStyle::automatic ? style_of(plans[u], plans[0].style) : given.style;
        plans[u].colour =
            given.colour.value_or(u > 0 ? plans[0].colour : usual_colours.at(paint % usual_colours.size()));
    }
    return plans;
}

} // namespace driveloop
