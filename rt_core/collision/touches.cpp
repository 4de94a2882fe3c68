#include "rt_core/collision/touches.h"

#include <numbers>

namespace driveloop {
namespace {

/// The face, line or point that a shape turns towards a direction. World frame.
struct Outline {
    std::array<Vec3, most_hull_vertices + 8> points; ///< anticlockwise about the normal
    std::size_t size = 0;
    Vec3 normal; ///< of a face

    void add(const Vec3& point) noexcept {
        if (size < points.size()) {
            points[size++] = point;
        }
    }
};

void outline_face(const PlacedShape& placed, const Vec3& own, Outline& outline) noexcept {
    const Polyhedron& solid = placed.shape->polyhedron;
    const auto tip =
        std::ranges::max_element(solid.vertices, {}, [&](const Vec3& v) { return dot(v, own); }) -
        solid.vertices.begin();
    const Polyhedron::Face& face = *std::ranges::max_element(solid.faces, {}, [&](const auto& each) {
        return std::ranges::count(each.corners, tip) > 0 ? dot(each.normal, own) : -2;
    });
    outline.normal = placed.axes * face.normal;
    for (const std::uint8_t corner : face.corners) {
        outline.add(placed.to_world(solid.vertices[corner]));
    }
}

void outline_cylinder(const PlacedShape& placed, const Vec3& own, Outline& outline) noexcept {
    const Vec3 tip = placed.shape->support(own);
    if (std::abs(own.z) < 0.9) {
        outline.add(placed.to_world(tip));
        outline.add(placed.to_world({tip.x, tip.y, -tip.z}));
        return;
    }
    const double side = own.z < 0 ? -1 : 1;
    outline.normal = side * placed.axes.z;
    for (const Vec3& point : rim_points(placed.shape->radius, tip.z)) {
        outline.add(placed.to_world({point.x, side * point.y, point.z}));
    }
}

void outline_towards(const PlacedShape& placed, const Vec3& direction, Outline& outline) noexcept {
    const Vec3 own = transposed_times(placed.axes, direction);
    if (placed.shape->kind == ShapeKind::polyhedron) {
        outline_face(placed, own, outline);
    } else if (placed.shape->kind == ShapeKind::cylinder) {
        outline_cylinder(placed, own, outline);
    } else {
        outline.add(placed.support(direction));
    }
}

/// Keeps what lies on the side of a plane that `inward` points to.
void clip(Outline& outline, const Vec3& on_plane, const Vec3& inward, Outline& spare) noexcept {
    spare.size = 0;
    for (std::size_t i = 0; i < outline.size; ++i) {
        const Vec3& from = outline.points[i];
        const Vec3& to = outline.points[(i + 1) % outline.size];
        const double here = dot(from - on_plane, inward) + 1e-9;
        const double there = dot(to - on_plane, inward) + 1e-9;
        if (here >= 0) {
            spare.add(from);
        }
        if ((here >= 0) != (there >= 0) && (outline.size > 2 || i == 0)) {
            spare.add(from + (here / (here - there)) * (to - from));
        }
    }
    outline.size = spare.size;
    std::copy_n(spare.points.begin(), spare.size, outline.points.begin());
}

/// Cuts `other` to what lies over `base`, as seen along `outward`. False if `base` has no extent to cut to.
bool clip_to(Outline& base, const Vec3& outward, Outline& other) noexcept {
    Outline spare;
    if (base.size > 2) {
        for (std::size_t i = 0; i < base.size; ++i) {
            const Vec3 edge = base.points[(i + 1) % base.size] - base.points[i];
            clip(other, base.points[i], cross(outward, edge), spare);
        }
        return dot(base.normal, outward) > 0.1;
    }
    if (base.size < 2 || other.size < 2) {
        return false;
    }
    // Two cylinders, which share a line only if they lie alongside each other.
    const Vec3 along = normalised(base.points[1] - base.points[0]);
    if (std::abs(dot(along, normalised(other.points[1] - other.points[0]))) < 0.9995) {
        return false;
    }
    clip(other, base.points[0], along, spare);
    clip(other, base.points[1], -along, spare);
    base.normal = square_to(outward, along);
    return dot(base.normal, outward) > 0.1;
}

} // namespace

std::array<Vec3, 8> rim_points(double radius, double z) noexcept {
    const double r = radius;
    const double d = radius / std::numbers::sqrt2;
    return {{{r, 0, z}, {d, d, z}, {0, r, z}, {-d, d, z}, {-r, 0, z}, {-d, -d, z}, {0, -r, z}, {d, -d, z}}};
}

// The choice goes by place and not by depth, so that it stays the same from step to step on a body at rest.
void thin_out(Touches& touches) noexcept {
    constexpr std::size_t few = 16;
    constexpr std::size_t spanning = 7;
    if (touches.size() <= few) {
        return;
    }
    for (std::size_t kept = 1; kept < spanning; ++kept) {
        const auto distance = [&](const Touch& touch) {
            double least = unlimited;
            for (std::size_t i = 0; i < kept; ++i) {
                const Vec3 apart = touch.point - touches[i].point;
                least = std::min(least, dot(apart, apart));
            }
            return least;
        };
        // On a regular outline many are as far, and rounding must not choose among them.
        const double most = distance(*std::ranges::max_element(&touches[kept], touches.end(), {}, distance));
        std::swap(touches[kept], *std::find_if(&touches[kept], touches.end() - 1, [&](const Touch& touch) {
                      return distance(touch) >= 0.97 * most;
                  }));
    }
    std::swap(touches[spanning],
              *std::ranges::min_element(&touches[spanning], touches.end(), {}, &Touch::gap));
    touches.shorten(spanning + 1);
}

bool pass_over_joints(const PlacedShape& first, const PlacedShape& second, Vec3& normal) noexcept {
    for (const auto& [placed, sign] : {std::pair{&first, -1.0}, {&second, 1.0}}) {
        const Mat3& axes = placed->axes;
        const double along = sign * dot(normal, axes.x);
        if (std::abs(along) > 0.01 && placed->shape->joined[along > 0 ? 1 : 0]) {
            const Vec3& side = std::abs(dot(normal, axes.z)) > 0.5 ? axes.z : axes.y;
            normal = dot(first.centre - second.centre, side) < 0 ? -side : side;
            return true;
        }
    }
    return false;
}

void add_facing_patch(const PlacedShape& first, const PlacedShape& second, const Vec3& normal, double margin,
                      Touches& touches) noexcept {
    Outline of_first;
    Outline of_second;
    outline_towards(first, -normal, of_first);
    outline_towards(second, normal, of_second);
    const bool on_second = dot(of_second.normal, normal) + 1e-4 >= -dot(of_first.normal, normal);
    Outline& base = on_second ? of_second : of_first;
    Outline& other = on_second ? of_first : of_second;
    const Vec3 outward = on_second ? normal : -normal;
    if (!clip_to(base, outward, other)) {
        return;
    }
    for (std::size_t i = 0; i < other.size; ++i) {
        const double gap = dot(other.points[i] - base.points[0], base.normal) / dot(outward, base.normal);
        if (gap < margin) {
            add_keeping_deepest(touches, {other.points[i] - (gap / 2) * outward, normal, gap});
        }
    }
}

void find_touches(const PlacedShape& first, const PlacedShape& second, const Separation& separation,
                  double margin, Touches& touches) noexcept {
    touches.clear();
    Vec3 normal = separation.normal;
    const bool at_joint = pass_over_joints(first, second, normal);
    add_facing_patch(first, second, normal, margin, touches);
    const auto as_deep = [&](const Touch& touch) { return touch.gap < separation.gap + 2e-4; };
    if (!at_joint && std::ranges::none_of(touches, as_deep)) {
        add_keeping_deepest(touches, {separation.point, normal, separation.gap});
    }
    thin_out(touches);
}

} // namespace driveloop
