#include "io/mesh/convex_hull.h"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <tuple>

namespace driveloop {
namespace {

void release_hull(qhT* hull) {
    int pieces = 0;
    int bytes = 0;
    qh_freeqhull(hull, 0);
    qh_memfreeshort(hull, &pieces, &bytes);
}

/// Qhull gives a face's corners in no order.
void order_corners(Polyhedron::Face& face, const std::vector<Vec3>& vertices) {
    Vec3 middle;
    for (const std::uint8_t corner : face.corners) {
        middle += (1.0 / static_cast<double>(face.corners.size())) * vertices[corner];
    }
    const Vec3 first = vertices[face.corners.front()] - middle;
    const Vec3 second = cross(face.normal, first);
    std::ranges::sort(face.corners, {}, [&](std::uint8_t corner) {
        return math::atan2(dot(vertices[corner] - middle, second), dot(vertices[corner] - middle, first));
    });
}

Polyhedron gather_faces(qhT* hull) {
    Polyhedron solid;
    std::vector<const vertexT*> known;
    for (const vertexT* vertex = hull->vertex_list; vertex->next != nullptr; vertex = vertex->next) {
        known.push_back(vertex);
        solid.vertices.push_back({vertex->point[0], vertex->point[1], vertex->point[2]});
    }
    for (const facetT* facet = hull->facet_list; facet->next != nullptr; facet = facet->next) {
        Polyhedron::Face face{{facet->normal[0], facet->normal[1], facet->normal[2]}, {}};
        for (int i = 0; i < qh_setsize(hull, facet->vertices); ++i) {
            const auto found = std::ranges::find(known, SETelem_(facet->vertices, i));
            face.corners.push_back(static_cast<std::uint8_t>(found - known.begin()));
        }
        order_corners(face, solid.vertices);
        solid.faces.push_back(std::move(face));
    }
    return solid;
}

} // namespace

std::optional<Polyhedron> convex_hull(const std::vector<Vec3>& points) {
    std::vector<double> coordinates;
    for (const Vec3& point : points) {
        coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
    }
    std::string messages(400, '\0');
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(fmemopen(messages.data(), messages.size(), "w"),
                                                              std::fclose);
    const auto hull = std::make_unique<qhT>();
    qh_zero(hull.get(), log.get());
    const std::unique_ptr<qhT, void (*)(qhT*)> releases(hull.get(), release_hull);
    // Q9 adds the farthest point first, and TA stops after so many beyond the first four. C merges faces that
    // rounding in a file has left a hair out of one plane.
    std::string options = "qhull Q9 Q12 C-0.00002 TA" + std::to_string(most_hull_vertices - 4);
    if (points.size() < 4 || qh_new_qhull(hull.get(), 3, static_cast<int>(points.size()), coordinates.data(),
                                          0, options.data(), nullptr, log.get()) != 0) {
        return std::nullopt;
    }
    return gather_faces(hull.get());
}

std::vector<Vec3> without_outermost(std::vector<Vec3> points, double share) {
    // A corner that a file repeats for each of its faces counts once.
    const auto place = [](const Vec3& point) { return std::tuple(point.y, point.x, point.z); };
    std::ranges::sort(points, {}, place);
    points.erase(std::ranges::unique(points, {}, place).begin(), points.end());
    const auto each_side = static_cast<std::size_t>(share / 2 * static_cast<double>(points.size()) + 1e-9);
    if (each_side > 0) {
        const double right = points[each_side].y;
        const double left = points[points.size() - 1 - each_side].y;
        std::erase_if(points, [&](const Vec3& point) { return point.y < right || point.y > left; });
    }
    return points;
}

} // namespace driveloop
