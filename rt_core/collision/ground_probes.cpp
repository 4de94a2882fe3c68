#include "rt_core/collision/ground_probes.h"

#include <optional>

namespace driveloop {
namespace {

using Feature = GroundProbes::Feature;

constexpr double longest_wait = 0.35; // m of travel
constexpr int halvings = 10;

/// A point of a body, and the ground under it.
struct Sounding {
    Vec3 point;
    GroundPoint below;

    Sounding(const Ground& ground, const Vec3& place) noexcept
        : point(place), below(ground.at(place.x, place.y, place.z)) {}
    [[nodiscard]] double height() const noexcept { return point.z - below.height; }
    [[nodiscard]] double gap() const noexcept { return height() * below.normal.z; }
};

/// The points of a shape that can be its lowest on a plane.
template <typename Visit>
void for_each_foot(const PlacedShape& placed, const Vec3& up, Visit visit) noexcept {
    const BodyShape& shape = *placed.shape;
    for (const Vec3& vertex : shape.polyhedron.vertices) {
        visit(placed.to_world(vertex));
    }
    if (shape.kind == ShapeKind::polyhedron) {
        return;
    }
    const Vec3 down = transposed_times(placed.axes, -up);
    const Vec3 lowest = shape.support(down);
    if (shape.kind == ShapeKind::sphere || std::abs(down.z) < 1 - 1e-6) {
        visit(placed.to_world(lowest));
    }
    if (shape.kind == ShapeKind::cylinder && std::abs(down.z) < 0.99) {
        visit(placed.to_world({lowest.x, lowest.y, -lowest.z}));
    } else if (shape.kind == ShapeKind::cylinder) {
        for (const Vec3& point : rim_points(shape.radius, lowest.z)) {
            visit(placed.to_world(point));
        }
    }
}

/// Gives the least gap.
double touch_plane(const PlacedShape& placed, const GroundApproach& approach, Touches& touches) noexcept {
    const GroundPoint plane = approach.ground.at(placed.centre.x, placed.centre.y);
    const Vec3 on_plane{placed.centre.x, placed.centre.y, plane.height};
    double least = unlimited;
    for_each_foot(placed, plane.normal, [&](const Vec3& point) {
        const double gap = dot(point - on_plane, plane.normal);
        least = std::min(least, gap);
        if (gap < approach.margin) {
            add_keeping_deepest(touches,
                                {point, plane.normal, gap, approach.ground.at(point.x, point.y).friction});
        }
    });
    return least;
}

/// The way out sideways for a point that has gone into an upright face, if that is shorter than the way up.
/// A straight face that is left after a along x and b along y has the normal (1/a, 1/b).
std::optional<Touch> way_out_sideways(const Ground& ground, const Sounding& inside) noexcept {
    const double reach = std::min(-inside.gap(), 1.0);
    const auto is_free = [&](const Vec3& offset) {
        return Sounding(ground, inside.point + offset).height() > 0;
    };
    Vec3 sum;
    for (const Vec3& axis : {no_rotation.x, no_rotation.y}) {
        double shortest = unlimited;
        for (const double sign : {1.0, -1.0}) {
            double way = sign * reach;
            if (!is_free(way * axis)) {
                continue;
            }
            double back = way;
            for (int i = 0; i < halvings + 4; ++i) {
                back /= 2;
                way -= is_free((way - back) * axis) ? back : 0;
            }
            shortest = std::abs(way) < std::abs(shortest) ? way : shortest;
        }
        sum += (1 / shortest) * axis;
    }
    if (dot(sum, sum) == 0) {
        return std::nullopt;
    }
    return Touch{inside.point, normalised(sum), -1 / norm(sum), inside.below.friction};
}

/// Follows an edge or face from a probe towards the ground. If the ground falls away before the end of
/// `run`, there is a crest between: the probe moves onto it, and the answer is true.
bool find_crest(const Ground& ground, Sounding& probe, const Vec3& run) noexcept {
    const double foreseen = dot(run, probe.below.normal) / probe.below.normal.z;
    if (Sounding(ground, probe.point + run).height() < probe.height() + 0.9 * foreseen) {
        return false;
    }
    const Vec3 start = probe.point;
    double share = 0;
    double stride = 1;
    for (int i = 0; i < halvings; ++i) {
        stride /= 2;
        for (const double next : {share + stride, share - stride}) {
            if (const Sounding there(ground, start + std::max(next, 0.0) * run);
                there.height() < probe.height()) {
                probe = there;
                share = next;
                break;
            }
        }
    }
    return true;
}

/// Adds the touch of one probe, if it has one, and gives the least gap that there can be around it.
double sound(const Vec3& place, Feature feature, const Vec3& direction, double room,
             const GroundApproach& approach, Touches& touches) noexcept {
    constexpr double deep = 0.02; // m beyond the margin: more than coming down on the ground can explain
    Sounding probe(approach.ground, place);
    Vec3 normal = probe.below.normal;
    const Vec3 downhill =
        feature == Feature::face ? -square_to(normal, direction) : -dot(normal, direction) * direction;
    const double slope = norm(downhill);
    const double least = probe.gap() - slope * room;
    if (least >= approach.margin) {
        return least;
    }
    if (slope * room > 1e-4 && find_crest(approach.ground, probe, (room / slope) * downhill)) {
        // On a crest it is the body's own face or edge that sets the normal.
        const Vec3 own = feature == Feature::face ? -direction : square_to(probe.below.normal, direction);
        normal = own.z > 0.1 ? normalised(own) : probe.below.normal;
    }
    const Touch touch{probe.point, normal, probe.height() * normal.z, probe.below.friction};
    const auto sideways =
        touch.gap < -deep - approach.margin ? way_out_sideways(approach.ground, probe) : std::nullopt;
    if (touch.gap < approach.margin && (!sideways || feature != Feature::face)) {
        add_keeping_deepest(touches, sideways.value_or(touch));
    }
    return least;
}

/// The travel for which a point can be left alone. One that leads looks where it will have got to by then,
/// since an upright face gives no warning.
double safe_wait(const Vec3& point, double gap, bool leads, const GroundApproach& approach) noexcept {
    const double wait = std::min(gap - approach.margin, longest_wait);
    const Vec3 level{approach.velocity.x, approach.velocity.y, 0};
    if (!leads || wait <= 0) {
        return wait;
    }
    const Sounding ahead(approach.ground, point + (wait / closing_slope / norm(level)) * level);
    return std::min(wait, ahead.gap());
}

bool is_leading(const Vec3& point, const PlacedShape& placed, const GroundApproach& approach) noexcept {
    const Vec3 arm = point - placed.centre;
    return arm.x * approach.velocity.x + arm.y * approach.velocity.y > 1e-3;
}

/// A round shape meets the ground at its feet, and an upright face at its widest.
double touch_with_round(const PlacedShape& placed, const GroundApproach& approach,
                        Touches& touches) noexcept {
    double wait = longest_wait;
    const auto visit = [&](const Vec3& point) {
        const double gap = sound(point, Feature::corner, {}, 0, approach, touches);
        wait = std::min(wait, safe_wait(point, gap, is_leading(point, placed, approach), approach));
    };
    for_each_foot(placed, Sounding(approach.ground, placed.centre).below.normal, visit);
    for (const Vec3& outward : rim_points(1, -0.01)) {
        visit(placed.support(outward));
    }
    return wait;
}

} // namespace

GroundProbes::GroundProbes(const BodyShape& shape) : reach_(shape.outer_radius()) {
    const Polyhedron& solid = shape.polyhedron;
    const double spacing = std::max(std::clamp(reach_ / 7, 0.3, 0.5), reach_ / 25);
    for (const Vec3& vertex : solid.vertices) {
        probes_.push_back({vertex});
    }
    groups_.push_back({.end = probes_.size()});
    for (const Polyhedron::Face& face : solid.faces) {
        for (std::size_t i = 0; i < face.corners.size(); ++i) {
            if (const std::uint8_t next = face.corners[(i + 1) % face.corners.size()];
                face.corners[i] < next) {
                add_edge(solid.vertices[face.corners[i]], solid.vertices[next], spacing);
            }
        }
        add_face(solid, face, spacing);
    }
    std::erase_if(groups_, [](const Group& group) { return group.begin == group.end; });
}

void GroundProbes::add_edge(const Vec3& from, const Vec3& to, double spacing) {
    const double length = norm(to - from);
    const int parts = static_cast<int>(std::ceil(length / spacing));
    const std::size_t begin = probes_.size();
    for (int i = 1; i < parts; ++i) {
        probes_.push_back({from + (static_cast<double>(i) / parts) * (to - from), length / parts});
    }
    groups_.push_back({Feature::edge, normalised(to - from), begin, probes_.size()});
}

void GroundProbes::add_face(const Polyhedron& solid, const Polyhedron::Face& face, double spacing) {
    const std::size_t sides = face.corners.size();
    const auto corner = [&](std::size_t i) { return solid.vertices[face.corners[i % sides]]; };
    Vec3 middle;
    for (std::size_t i = 0; i < sides; ++i) {
        middle += (1.0 / static_cast<double>(sides)) * corner(i);
    }
    const Vec3 along = any_square_to(face.normal);
    const Vec3 across = cross(face.normal, along);
    const int count = static_cast<int>(2 * reach_ / spacing);
    const std::size_t begin = probes_.size();
    for (int row = -count; row <= count; ++row) {
        for (int column = -count; column <= count; ++column) {
            Probe probe{middle + (row * spacing) * along + (column * spacing) * across, spacing};
            for (std::size_t i = 0; i < sides && probe.room > 0; ++i) {
                const Vec3 inward = normalised(cross(face.normal, corner(i + 1) - corner(i)));
                probe.room = std::min(probe.room, dot(probe.place - corner(i), inward));
            }
            if (probe.room > spacing / 3) {
                probes_.push_back(probe);
            }
        }
    }
    groups_.push_back({Feature::face, face.normal, begin, probes_.size()});
}

double GroundProbes::find_in_group(const Group& group, const PlacedShape& placed,
                                   const GroundApproach& approach, std::span<double> timers,
                                   Touches& touches) const noexcept {
    const Vec3 direction = placed.axes * group.direction;
    if (group.feature == Feature::face && direction.z > -0.2) {
        return approach.travel + longest_wait;
    }
    double soonest = unlimited;
    for (std::size_t i = group.begin; i < group.end; ++i) {
        if (timers[i] <= approach.travel) {
            const Vec3 point = placed.to_world(probes_[i].place);
            const double gap = sound(point, group.feature, direction, probes_[i].room, approach, touches);
            const bool leads = group.feature != Feature::face && is_leading(point, placed, approach);
            // Uneven waits keep the probes from all falling due in one tick.
            const double stagger = 1 - static_cast<double>(i % 8) / 32;
            timers[i] = approach.travel + stagger * safe_wait(point, gap, leads, approach);
        }
        soonest = std::min(soonest, timers[i]);
    }
    return soonest;
}

double GroundProbes::find(const PlacedShape& placed, const GroundApproach& approach, std::span<double> timers,
                          Touches& touches) const noexcept {
    touches.clear();
    double soonest = unlimited;
    if (approach.ground.is_plane_around(placed.centre.x, placed.centre.y,
                                        reach_ + longest_wait / closing_slope + approach.margin)) {
        soonest = approach.travel +
                  std::min(touch_plane(placed, approach, touches) - approach.margin, longest_wait);
    } else if (placed.shape->kind != ShapeKind::polyhedron) {
        soonest = approach.travel + touch_with_round(placed, approach, touches);
    } else {
        for (std::size_t g = 0; g < groups_.size(); ++g) {
            double& due = timers[probes_.size() + g];
            if (due <= approach.travel) {
                due = find_in_group(groups_[g], placed, approach, timers, touches);
            }
            soonest = std::min(soonest, due);
        }
    }
    thin_out(touches);
    return soonest;
}

} // namespace driveloop
