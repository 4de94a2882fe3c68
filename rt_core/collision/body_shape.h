#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/math/vec3.h"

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

    /// The point that lies farthest along a direction. Both are in its own frame.
    [[nodiscard]] Vec3 support(const Vec3& direction) const noexcept;
    /// In the body's frame.
    [[nodiscard]] Bounds bounds() const noexcept;
};

/// About its middle.
Polyhedron make_box(const Vec3& size);

/// Empty if there are no shapes.
Bounds bounds_of(const std::vector<BodyShape>& shapes) noexcept;

} // namespace driveloop
