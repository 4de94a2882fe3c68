#pragma once

#include "rt_core/math/vec3.h"
#include "rt_core/terrain/layer.h"

#include <array>
#include <memory>
#include <vector>

namespace driveloop {

struct TriangleMesh {
    using Triangle = std::array<std::uint32_t, 3>;

    std::vector<Vec3> vertices; ///< m
    std::vector<Triangle> triangles;

    /// Normal to the triangle and as long as its area, in m².
    [[nodiscard]] Vec3 area(const Triangle& corners) const noexcept {
        const Vec3& first = vertices[corners[0]];
        return 0.5 * cross(vertices[corners[1]] - first, vertices[corners[2]] - first);
    }
    /// The area of all faces as seen along x, y and z, in m².
    [[nodiscard]] Vec3 areas_seen() const noexcept;
};

/// Whether the mesh is a closed thing to drive at, such as a rock, and not a piece of ground.
bool is_obstacle(const TriangleMesh& mesh);

/// Any number of levels above one another. At least one face must not be upright.
std::shared_ptr<const Layer> make_mesh(TriangleMesh mesh);
/// The faces of a layer that is a mesh, other than the upright ones. Null for another layer.
const TriangleMesh* mesh_of(const Layer& layer);

} // namespace driveloop
