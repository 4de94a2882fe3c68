#pragma once

#include "config/reader/appearance/appearance.h"
#include "rt_core/collision/body_shape.h"

#include <functional>
#include <span>

// Solids as lists of flat convex panels, which can be cut and painted before they become triangles.
namespace driveloop {

/// A frame within another. To stretch what is drawn, its axes may be of any length.
struct Placement {
    Vec3 position;
    Mat3 rotation = no_rotation;

    [[nodiscard]] Vec3 operator*(const Vec3& own) const noexcept { return position + rotation * own; }
    [[nodiscard]] Placement operator*(const Placement& inner) const noexcept {
        return {*this * inner.position,
                {rotation * inner.rotation.x, rotation * inner.rotation.y, rotation * inner.rotation.z}};
    }
};

/// By roll, pitch and yaw in rad.
Mat3 turned_by(const Vec3& angles);
/// Takes the stretch from 0 to 1 along z onto the line between two points.
Placement spanning(const Vec3& from, const Vec3& to);

/// How a surface takes the light. The shaders know these by number.
enum class Sheen : std::uint8_t {
    matt,
    paint,
    glass,
    metal,
    trim,
    head_lamp,
    tail_lamp,
    reverse_lamp,
    unlit
};

struct Finish {
    Srgb colour{};
    Sheen sheen = Sheen::matt;
    std::uint8_t alpha = 255; ///< opacity; on the ground, its grain
};

struct Facet {
    struct Point {
        Vec3 place;
        Vec3 normal; ///< for shading
    };

    std::vector<Point> points; ///< anticlockwise from outside
    Vec3 normal;
    Finish finish;
    bool whole_face = false; ///< it is a face of the shape, and not part of a rounded edge
};

using Panels = std::vector<Facet>;

/// Holds the points for which dot(normal, point) ≤ reach.
struct HalfSpace {
    Vec3 normal;
    double reach = 0;
};

/// A convex part of space.
using Region = std::vector<HalfSpace>;

Region region_between(const Vec3& one_corner, const Vec3& other);
/// The space inside a shape, or inside its box if it is round.
Region region_of(const BodyShape& shape);
/// The prism through a panel, `margin` m within its edges.
Region region_within(const Facet& panel, double margin);
/// m along a unit direction from a point inside to the region's boundary.
double reach_within(const Region& region, const Vec3& from, const Vec3& direction);

/// Takes out and gives what lies in a region, of the panels whose normal is within `cosine` of `facing`.
Panels carve(Panels& panels, const Region& region, const Vec3& facing = {}, double cosine = -1);
/// Gives the same parts another finish.
void paint(Panels& panels, const Region& region, const Finish& finish, const Vec3& facing = {},
           double cosine = -1);
void append(Panels& panels, const Panels& more, const Placement& placement = {});

Facet flat_panel(const std::vector<Vec3>& corners, const Finish& finish);
/// A shape in its body's frame, with its edges rounded to a radius in m.
Panels solid_of(const BodyShape& shape, double rounding, const Finish& finish);
Panels block(const Vec3& one_corner, const Vec3& other, const Finish& finish, double rounding = 0);
/// Turns a profile of radius (x) and height (y) about z. It faces outward where it rises.
Panels lathe(const std::vector<PlanPoint>& profile, int sides, const Finish& finish);
Panels tube(const Vec3& from, const Vec3& to, double radius, const Finish& finish, int sides = 8);

} // namespace driveloop
