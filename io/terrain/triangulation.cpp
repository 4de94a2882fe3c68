#include "io/terrain/survey_file.h"
#include "io/text/problems.h"

#include <boost/polygon/voronoi_builder.hpp>
#include <boost/polygon/voronoi_diagram.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr double most_disagreement = 0.05; ///< m between two shots of one point
constexpr double least_breadth = 0.005;    ///< m; rounding to the millimetre scatters a line less than this

/// Points that were shot more than once count once, at their mean height.
std::vector<Vec3> distinct_places(const std::string& name, std::vector<SurveyPoint> points) {
    const auto plan = [](const SurveyPoint& point) { return std::pair(point.place.x, point.place.y); };
    std::ranges::stable_sort(points, {}, plan);
    std::vector<Vec3> places;
    for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
        Vec3 place = points[first].place;
        double sum = 0;
        for (; end < points.size() && plan(points[end]) == plan(points[first]); ++end) {
            const double difference = points[end].place.z - place.z;
            if (std::abs(difference) > most_disagreement) {
                throw BadInput(
                    {name, points[end].line},
                    fmt::format("this point is at the place of the one on line {}, but {:.3f} m {}",
                                points[first].line, std::abs(difference),
                                difference > 0 ? "higher" : "lower"),
                    "Delete the one that is not on the ground.");
            }
            sum += difference;
        }
        place.z += sum / static_cast<double>(end - first);
        places.push_back(place);
    }
    return places;
}

/// How far the places lie from the line between the two that are farthest apart.
double breadth_of(const std::vector<Vec3>& places) {
    const auto farthest_from = [&](const Vec3& from) {
        return std::ranges::max(
            places, {}, [&](const Vec3& to) { return square(to.x - from.x) + square(to.y - from.y); });
    };
    const Vec3 one = farthest_from(places.front());
    const Vec3 run = farthest_from(one) - one;
    double breadth = 0;
    for (const Vec3& place : places) {
        breadth = std::max(breadth, std::abs(cross(run, place - one).z));
    }
    return breadth / std::sqrt(square(run.x) + square(run.y));
}

/// Of three points on one line, as at the edge of a regular grid.
bool is_sliver(const TriangleMesh& mesh, const TriangleMesh::Triangle& corners) {
    constexpr double thinnest = 1e-8; // m, above the rounding of a map's coordinates
    const Vec3 one = mesh.vertices[corners[1]] - mesh.vertices[corners[0]];
    const Vec3 other = mesh.vertices[corners[2]] - mesh.vertices[corners[0]];
    return std::abs(cross(one, other).z) <
           thinnest * (std::abs(one.x) + std::abs(one.y) + std::abs(other.x) + std::abs(other.y));
}

void add_facing_up(TriangleMesh::Triangle corners, TriangleMesh& mesh) {
    if (mesh.area(corners).z < 0) {
        std::swap(corners[1], corners[2]);
    }
    mesh.triangles.push_back(corners);
}

using VoronoiDiagram = boost::polygon::voronoi_diagram<double>;

/// Boost's sweep is exact, however many places share a line or a circle, but takes 32-bit whole numbers. The
/// step is a millimetre times a power of two, so places that are given to the millimetre are not moved.
void build_diagram(const std::vector<Vec3>& places, VoronoiDiagram& diagram) {
    constexpr double most_steps = 2e9;
    const auto [west, east] = std::ranges::minmax(places, {}, &Vec3::x);
    const auto [south, north] = std::ranges::minmax(places, {}, &Vec3::y);
    double step = 1e-3 / 1024; // m
    while (std::max(east.x - west.x, north.y - south.y) > most_steps * step) {
        step *= 2;
    }
    boost::polygon::voronoi_builder<std::int32_t> builder;
    for (const Vec3& place : places) {
        builder.insert_point(static_cast<std::int32_t>(std::lround((place.x - west.x) / step)),
                             static_cast<std::int32_t>(std::lround((place.y - south.y) / step)));
    }
    builder.construct(&diagram);
}

/// The cells that meet at a vertex of the Voronoi diagram are those of a Delaunay polygon's corners, in
/// order.
void add_triangles(TriangleMesh& mesh) {
    VoronoiDiagram diagram;
    build_diagram(mesh.vertices, diagram);
    const auto place_of = [](const VoronoiDiagram::edge_type* edge) {
        return static_cast<std::uint32_t>(edge->cell()->source_index());
    };
    for (const auto& vertex : diagram.vertices()) {
        const auto* first = vertex.incident_edge();
        for (const auto* edge = first->rot_next(); edge->rot_next() != first; edge = edge->rot_next()) {
            const TriangleMesh::Triangle corners{place_of(first), place_of(edge), place_of(edge->rot_next())};
            if (!is_sliver(mesh, corners)) {
                add_facing_up(corners, mesh);
            }
        }
    }
}

} // namespace

TriangleMesh triangulate(const std::string& name, std::vector<SurveyPoint> points) {
    TriangleMesh mesh{distinct_places(name, std::move(points)), {}};
    if (mesh.vertices.size() < 3 || breadth_of(mesh.vertices) < least_breadth) {
        throw BadInput({name},
                       mesh.vertices.size() < 3
                           ? "there are fewer than three points at different places"
                           : "the points are collinear: they lie on one line and span no area",
                       "Add points to the side, or check the order of the columns.");
    }
    add_triangles(mesh);
    return mesh;
}

} // namespace driveloop
