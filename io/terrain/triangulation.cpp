#include "io/terrain/survey_file.h"
#include "io/text/problems.h"

#include <fmt/core.h>
#include <libqhull_r/qhull_ra.h>

#include <memory>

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

void release(qhT* hull) {
    int pieces = 0;
    int bytes = 0;
    qh_freeqhull(hull, 0);
    qh_memfreeshort(hull, &pieces, &bytes);
}

/// Adds the Delaunay triangles, unless Qhull had to nudge the points too far for them to be right.
bool add_triangles(const std::string& name, std::string options, TriangleMesh& mesh) {
    constexpr double greatest_nudge = 1e-4; // m
    // Qhull squares the coordinates, which those of a map would not survive.
    const Vec3 middle = mesh.vertices[mesh.vertices.size() / 2];
    std::vector<double> plan;
    for (const Vec3& vertex : mesh.vertices) {
        plan.insert(plan.end(), {vertex.x - middle.x, vertex.y - middle.y});
    }
    std::string messages(400, '\0');
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(fmemopen(messages.data(), messages.size(), "w"),
                                                              std::fclose);
    const auto hull = std::make_unique<qhT>();
    qh_zero(hull.get(), log.get());
    const std::unique_ptr<qhT, void (*)(qhT*)> releases(hull.get(), release);
    const int count = static_cast<int>(mesh.vertices.size());
    if (qh_new_qhull(hull.get(), 2, count, plan.data(), 0, options.data(), nullptr, log.get()) != 0) {
        std::fflush(log.get());
        throw BadInput({name},
                       "the points cannot be triangulated: " + messages.substr(0, messages.find('\n')),
                       "Delete points that are far from the rest or almost on top of one another.");
    }
    if (hull->JOGGLEmax < REALmax / 2 && hull->JOGGLEmax > greatest_nudge) {
        return false;
    }
    for (const facetT* facet = hull->facet_list; facet->next != nullptr; facet = facet->next) {
        TriangleMesh::Triangle corners{};
        for (std::size_t i = 0; i < 3; ++i) {
            auto* vertex = static_cast<vertexT*>(SETelem_(facet->vertices, i));
            corners[i] = static_cast<std::uint32_t>(qh_pointid(hull.get(), vertex->point));
        }
        if (facet->upperdelaunay == 0U && std::ranges::max(corners) < mesh.vertices.size() &&
            !is_sliver(mesh, corners)) {
            add_facing_up(corners, mesh);
        }
    }
    return true;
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
    if (mesh.vertices.size() == 3) { // too few for Qhull
        add_facing_up({0, 1, 2}, mesh);
        return mesh;
    }
    // Nudging the points is quick, but the nudge grows with the survey's extent. Without it, the facets of
    // points on one line or circle must be merged, which takes up to the square of their number.
    if (!add_triangles(name, "qhull d Qbb QJ", mesh)) {
        constexpr std::size_t most_merged = 100'000;
        if (mesh.vertices.size() > most_merged) {
            throw BadInput({name},
                           "the survey is too long, for so many points in line, to be triangulated to 0.1 mm",
                           "Split it into layers of a few km, or thin it to 100,000 points.");
        }
        add_triangles(name, "qhull d Qbb Qc Qz Q12 Qt", mesh);
    }
    return mesh;
}

} // namespace driveloop
