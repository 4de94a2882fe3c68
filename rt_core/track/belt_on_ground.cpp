#include "rt_core/track/belt_on_ground.h"

#include "rt_core/contact/ground_profile.h"

namespace driveloop {
namespace {

/// The cosine of the angle beyond which two touches on one wheel are with different faces.
constexpr double same_face = 0.8;
/// m that an edge must press a run in by, so that rounding makes no touch on even ground.
constexpr double run_slack = 5e-4;

/// The point of the wheel's disc that is nearest the plane of the ground below, which was sampled at `place`.
BeltTouch touch_level(const BeltWheel& wheel, const Mat3& rotation, const Vec3& hub,
                      const Vec3& place) noexcept {
    const Vec3 normal = transposed_times(rotation, wheel.below.normal);
    const double clearance = dot(hub - Vec3{place.x, place.y, wheel.below.height}, wheel.below.normal);
    const double upright = std::sqrt(square(normal.x) + square(normal.z) + 1e-20);
    const double depth = wheel.radius * upright - clearance;
    const double reach = (wheel.radius - std::clamp(depth, 0.0, wheel.radius)) / upright;
    return {wheel.hub - reach * Vec3{normal.x, 0, normal.z}, normal, depth};
}

/// The ground's profile about one wheel, in the body frame.
class Outline {
public:
    /// `axes` are the profile's in the body frame, and `origin` is its own.
    Outline(std::span<const ProfileVertex> vertices, const Mat3& axes, const Vec3& origin) noexcept
        : count_(vertices.size()) {
        for (std::size_t i = 0; i < count_; ++i) {
            const ProfileVertex& vertex = vertices[i];
            vertices_[i] = {origin + vertex.x * axes.x + vertex.z * axes.z,
                            vertex.x_by_y * axes.x + vertex.z_by_y * axes.z};
        }
    }

    /// The wheel's deepest touch, leaving out those that face the same way as `taken`.
    [[nodiscard]] BeltTouch on_wheel(const BeltWheel& wheel, const Vec3& taken) const noexcept {
        double least = unlimited;
        Vertex found;
        for (std::size_t i = 0; i + 1 < count_; ++i) {
            const Vertex& from = vertices_[i];
            const Vec3 along = vertices_[i + 1].place - from.place;
            const double share = clamp01(dot(wheel.hub - from.place, along) / (dot(along, along) + 1e-30));
            const Vec3 place = from.place + share * along;
            const Vec3 away = wheel.hub - place;
            const double distance2 = dot(away, away);
            if (distance2 < least &&
                square(std::max(dot(away, taken), 0.0)) < square(same_face) * distance2) {
                least = distance2;
                found = {place, from.by_y + share * (vertices_[i + 1].by_y - from.by_y)};
            }
        }
        if (least == unlimited) {
            return {};
        }
        const double distance = std::sqrt(least);
        return found.touch((1 / distance) * (wheel.hub - found.place), wheel.radius - distance);
    }

    /// Keeps the vertex that reaches furthest into a run, in `share` and `depth` of the touch. The run is
    /// taken as lifted by what each wheel is pressed in by, so even ground leaves the wheels to bear it all.
    void on_run(const BeltRun& run, const BeltWheel& front, const BeltWheel& rear,
                BeltTouch& deepest) const noexcept {
        const double per_length = 1 / run.length;
        for (std::size_t i = 0; i < count_; ++i) {
            const Vec3 offset = vertices_[i].place - run.start;
            const double share = dot(offset, run.backward) * per_length;
            const double depth =
                dot(offset, run.inward) - run_slack -
                blend(std::max(front.nearest.depth, 0.0), std::max(rear.nearest.depth, 0.0), share);
            if (share > 0 && share < 1 && depth > std::max(deepest.depth, -front.radius / 4) &&
                depth < front.radius) {
                deepest = vertices_[i].touch(run.inward, depth);
                deepest.share = share;
            }
        }
    }

private:
    struct Vertex {
        Vec3 place;
        Vec3 by_y; ///< how it moves if the wheel's plane moves left

        /// `normal` and `depth` are within the wheel's plane.
        [[nodiscard]] BeltTouch touch(const Vec3& normal, double depth) const noexcept {
            const double lean = -dot(normal, by_y);
            const double upright = 1 / std::sqrt(1 + square(lean));
            return {place, upright * Vec3{normal.x, lean, normal.z}, upright * depth};
        }
    };

    std::array<Vertex, GroundProfile::station_count + GroundProfile::most_edges * GroundProfile::halvings>
        vertices_;
    std::size_t count_;
};

Outline meet_uneven(BeltWheel& wheel, const UnitState& unit, const Ground& ground, const Vec3& hub,
                    double width) noexcept {
    const Vec3& axis = unit.rotation.y;
    const Vec3 forward = normalised({axis.y, -axis.x, 0});
    const Mat3 axes{forward, axis, cross(forward, axis)};
    wheel.phase += dot(hub - wheel.last_hub, forward) * GroundProfile::stations_per_radius / wheel.reach;
    wheel.phase -= std::floor(wheel.phase);
    wheel.last_hub = hub;

    // The profile is that of a larger wheel with the same lowest point.
    const double raised = wheel.reach - wheel.radius;
    const WheelPose pose{hub + raised * axes.z, axes, wheel.reach, std::min(width, wheel.radius) / 2};
    const GroundProfile profile(ground, pose, wheel.phase);
    const Mat3 own{
        transposed_times(unit.rotation, axes.x), {0, 1, 0}, transposed_times(unit.rotation, axes.z)};
    const Outline outline(profile.vertices(), own, wheel.hub + raised * own.z);

    wheel.below = profile.below();
    wheel.level = touch_level(wheel, unit.rotation, hub, pose.foot());
    const bool buried = wheel.below.height > hub.z;
    wheel.nearest = buried ? wheel.level : outline.on_wheel(wheel, {});
    wheel.other =
        wheel.nearest.depth > 0 && !buried
            ? outline.on_wheel(wheel, normalised({wheel.nearest.normal.x, 0, wheel.nearest.normal.z}))
            : BeltTouch{};
    if (const auto& side = profile.side_face(); side && side->depth > wheel.other.depth) {
        const Vec3 normal = own * side->normal;
        wheel.other = {wheel.hub - (wheel.radius - pose.shoulder) * own.z - pose.shoulder * normal, normal,
                       side->depth};
    }
    return outline;
}

} // namespace

// The outer tangent of two circles leans from the line of their centres by the sine (r₁ − r₂) / distance.
BeltRun::BeltRun(const BeltWheel& front, const BeltWheel& rear) noexcept {
    const Vec3 between = rear.hub - front.hub;
    const double distance = norm(between);
    const Vec3 along = (1 / distance) * between;
    const double sin = limited((front.radius - rear.radius) / distance, 0.99);
    const double cos = std::sqrt(1 - square(sin));
    inward = cos * Vec3{along.z, 0, -along.x} - sin * along;
    backward = {-inward.z, 0, inward.x};
    start = front.hub - front.radius * inward;
    length = cos * distance;
}

void meet_ground(std::span<BeltWheel> wheels, const UnitState& unit, const Ground& ground,
                 double width) noexcept {
    // A hull that leans by over 60° has no front to meet anything with.
    const bool upright = square(unit.rotation.y.z) < 0.75;
    std::optional<Outline> ahead;
    for (std::size_t i = 0; i < wheels.size(); ++i) {
        BeltWheel& wheel = wheels[i];
        const Vec3 hub = unit.position + unit.rotation * wheel.hub;
        wheel.run.depth = -unlimited;
        std::optional<Outline> here;
        if (upright && !ground.is_plane_around(hub.x, hub.y, 1.5 * wheel.reach)) {
            here = meet_uneven(wheel, unit, ground, hub, width);
        } else {
            wheel.below = ground.at(hub.x, hub.y, hub.z);
            wheel.nearest = wheel.level = touch_level(wheel, unit.rotation, hub, hub);
            wheel.other.depth = -unlimited;
        }
        if (i > 0 && (ahead || here)) {
            BeltWheel& front = wheels[i - 1];
            const BeltRun run(front, wheel);
            for (const std::optional<Outline>* outline : {&ahead, &here}) {
                if (*outline && (unit.rotation * run.inward).z > -0.2) {
                    (*outline)->on_run(run, front, wheel, front.run);
                }
            }
        }
        ahead = here;
    }
}

} // namespace driveloop
