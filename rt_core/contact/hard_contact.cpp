#include "rt_core/contact/hard_contact.h"

namespace driveloop {
namespace {

/// Of the radius: how far the tyre is pressed in when it meets the rim.
constexpr double rim_reach = 0.4;
/// A face that begins beside the wheel works its way under the shoulder at this slope.
constexpr double shoulder_ramp = 0.25;

ContactFrame with_surface(ContactFrame frame, const GroundPoint& below) noexcept {
    frame.friction = below.friction;
    frame.rolling_resistance = below.rolling_resistance;
    frame.soil = below.soil;
    return frame;
}

} // namespace

ContactFrame contact_with_plane(const Corner& corner, double radius, const Vec3& normal,
                                double clearance) noexcept {
    const Vec3 heading = cross(corner.spin_axis, normal);
    const double upright = std::sqrt(dot(heading, heading) + 1e-20);
    const double scale = 1 / upright;
    const Vec3 forward = scale * heading;
    const double reach = std::clamp(clearance * scale, 0.0, radius);
    // The arcsine by its series: within 0.1 % up to 30°, which is past any tyre's data.
    const double lean = dot(corner.spin_axis, normal);
    return {.axes = {forward, cross(normal, forward), normal},
            .from_hub = reach * cross(corner.spin_axis, forward),
            .deflection = radius * upright - clearance,
            .camber = lean * (1 + square(lean) * (1.0 / 6 + square(lean) * (3.0 / 40)))};
}

ContactFrame HardContact::find(const UnitState& unit, const Corner& corner, const TyreSettings& tyre,
                               const Ground& ground) noexcept {
    const Vec3 hub = unit.position + unit.rotation * corner.hub;
    // A wheel that leans by over 60° has no front to meet anything with.
    if (!ground.is_plane_around(hub.x, hub.y, 1.5 * tyre.radius) &&
        square((unit.rotation * corner.spin_axis).z) < 0.75) {
        return envelop(unit, corner, tyre, ground, hub);
    }
    const GroundPoint below = ground.at(hub.x, hub.y, hub.z);
    return with_surface(contact_with_plane(corner, tyre.radius, transposed_times(unit.rotation, below.normal),
                                           (hub.z - below.height) * below.normal.z),
                        below);
}

ContactFrame HardContact::envelop(const UnitState& unit, const Corner& corner, const TyreSettings& tyre,
                                  const Ground& ground, const Vec3& hub) noexcept {
    const Vec3 axis = unit.rotation * corner.spin_axis;
    const Vec3 forward = normalised({axis.y, -axis.x, 0});
    const WheelPose wheel{
        hub, {forward, axis, cross(forward, axis)}, tyre.radius, std::min(tyre.width, tyre.radius) / 2};
    // A wheel that has only just been placed has not come from the origin.
    const Vec3 moved = dot(foot_, foot_) > 0 ? transposed_times(wheel.axes, wheel.foot() - foot_) : Vec3{};
    foot_ = wheel.foot();
    phase_ += moved.x * GroundProfile::stations_per_radius / tyre.radius;
    phase_ -= std::floor(phase_);

    const auto clear = [&](const GroundProfile& profile) {
        std::optional<SideFace> side = profile.side_face();
        if (side) {
            side->depth = std::min(side->depth, side_depth_ + shoulder_ramp * std::abs(moved.x) +
                                                    std::abs(moved.y) + std::abs(moved.z));
        }
        side_depth_ = side ? std::max(side->depth, 0.0) : 0;
        return least_shift(profile.vertices(), side, tyre.radius);
    };
    const auto dent = [&](const RingShift& shift) {
        return std::max(shift.length - rim_reach * tyre.radius,
                        shift.length * std::abs(shift.normal.y) - wheel.shoulder / 2);
    };
    const GroundProfile profile(ground, wheel, phase_, GroundPart::bed);
    const bool apart = profile.has_obstacles();
    const RingShift bed = apart ? least_shift(profile.vertices(), {}, tyre.radius) : clear(profile);
    const auto [normal, deflection] = bed;
    // A touch that is square on the sidewall still needs a direction to roll in.
    const Vec3 tilted = square(normal.y) > 0.9999 ? normalised({normal.x, normal.y, 0.01}) : normal;
    const double upright = std::sqrt(1 - square(tilted.y));
    ContactFrame frame =
        contact_with_plane(corner, tyre.radius, transposed_times(unit.rotation, wheel.axes * tilted),
                           tyre.radius * upright - deflection);
    frame.rim_deflection = dent(bed);
    if (apart) {
        const RingShift shift = clear(GroundProfile(ground, wheel, phase_, GroundPart::obstacles));
        frame.obstacle = {transposed_times(unit.rotation, wheel.axes * shift.normal), shift.length};
        frame.obstacle_dent = dent(shift);
    }
    return with_surface(frame, profile.below());
}

} // namespace driveloop
