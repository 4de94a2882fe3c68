#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/math/vec3.h"
#include "rt_core/multibody/mass_properties.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace driveloop {

inline constexpr Mat3 no_rotation{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/// A box along the axes of its frame, in m. It starts empty.
struct Bounds {
    Vec3 low{unlimited, unlimited, unlimited};
    Vec3 high{-unlimited, -unlimited, -unlimited};

    constexpr void include(const Vec3& point) noexcept {
        low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
    }
    [[nodiscard]] constexpr bool empty() const noexcept { return low.x > high.x; }
    [[nodiscard]] constexpr Vec3 middle() const noexcept { return 0.5 * (low + high); }
    [[nodiscard]] constexpr Vec3 size() const noexcept { return high - low; }
    [[nodiscard]] constexpr bool overlaps(const Bounds& other) const noexcept {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
               other.low.y <= high.y && low.z <= other.high.z && other.low.z <= high.z;
    }
};

/// A convex solid with flat faces.
struct Polyhedron {
    struct Face {
        Vec3 normal;                       ///< outward
        std::vector<std::uint8_t> corners; ///< anticlockwise from outside
    };

    std::vector<Vec3> vertices; ///< m
    std::vector<Face> faces;
};

inline constexpr std::size_t most_hull_vertices = 64;

enum class ShapeKind : std::uint8_t { polyhedron, cylinder, sphere };

/// One convex part of a body. Its own frame has its origin inside it, and a cylinder's axis as z.
struct BodyShape {
    std::string name;
    ShapeKind kind = ShapeKind::polyhedron;
    Vec3 centre;             ///< m, in the body's frame
    Mat3 axes = no_rotation; ///< its own, in the body's frame
    double radius = 0;       ///< m, of a cylinder or sphere
    double half_length = 0;  ///< m, of a cylinder
    Polyhedron polyhedron;
    /// Whether it goes on, as a wall does, into another shape at its own −x and +x. Nothing catches on such
    /// an end.
    std::array<bool, 2> joined{};
    std::size_t material = 0; ///< among the scene's, against other bodies
    std::size_t ground_material = 0;

    /// The point that lies farthest along a direction. Both are in its own frame.
    [[nodiscard]] Vec3 support(const Vec3& direction) const noexcept;
    /// In the body's frame.
    [[nodiscard]] Bounds bounds() const noexcept;
    /// m from its origin to the farthest and to the nearest point of its surface.
    [[nodiscard]] double outer_radius() const noexcept;
    [[nodiscard]] double inner_radius() const noexcept;
};

/// A shape where it now is, in the world frame.
struct PlacedShape {
    const BodyShape* shape = nullptr;
    Vec3 centre;
    Mat3 axes;

    /// On a body whose frame is at `origin`.
    static PlacedShape on(const BodyShape& shape, const Vec3& origin, const Mat3& rotation) noexcept {
        return {&shape,
                origin + rotation * shape.centre,
                {rotation * shape.axes.x, rotation * shape.axes.y, rotation * shape.axes.z}};
    }
    [[nodiscard]] Vec3 to_world(const Vec3& own) const noexcept { return centre + axes * own; }
    [[nodiscard]] Vec3 support(const Vec3& direction) const noexcept {
        return to_world(shape->support(transposed_times(axes, direction)));
    }
};

/// The part of `a` that is square to a unit vector.
constexpr Vec3 square_to(const Vec3& a, const Vec3& unit) noexcept {
    return a - dot(a, unit) * unit;
}

/// The axes of a body that stands square on a plane and, seen from above, points along `heading`.
inline Mat3 standing_on(const Vec3& up, double heading) noexcept {
    const auto [sin, cos] = math::sin_cos(heading);
    const Vec3 forward = normalised({cos * up.z, sin * up.z, -(cos * up.x + sin * up.y)});
    return {forward, cross(up, forward), up};
}

/// Some unit vector that is square to the one given.
inline Vec3 any_square_to(const Vec3& unit) noexcept {
    return normalised(square_to(std::abs(unit.x) < 0.9 ? no_rotation.x : no_rotation.y, unit));
}

/// About its middle.
Polyhedron make_box(const Vec3& size);

/// Empty if there are no shapes.
Bounds bounds_of(const std::vector<BodyShape>& shapes) noexcept;

/// Of the shapes as solids of one density, in the body's frame. Where they overlap, both count.
MassProperties mass_of_solids(const std::vector<BodyShape>& shapes, double mass);

} // namespace driveloop
