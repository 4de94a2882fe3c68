#include "config/reader/ground/ground_parts.h"
#include "config/reader/ground/road_bed.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr double longest_road = 200e3;     ///< m
constexpr double longest_network = 1000e3; ///< m
constexpr double least_spacing = 0.1;      ///< m

double plan_distance(const Vec3& from, const Vec3& to) {
    return std::sqrt(square(to.x - from.x) + square(to.y - from.y));
}

std::vector<std::vector<double>> read_points(const Section& road) {
    return road.rows("points", Quantity::length, coordinate_range, {2, 20000}, {2, 3});
}

/// Gives the length from point to point, in m.
double check_points(const Section& section, const SplineRoadSettings& road) {
    const std::size_t count = road.points.size();
    if (road.closed && count < 3) {
        section.refuse("points", "a closed road has fewer than three points",
                       "Add points, or remove closed.");
        return 0;
    }
    double length = 0;
    for (std::size_t i = 0; i < (road.closed ? count : count - 1); ++i) {
        const double distance = plan_distance(road.points[i], road.points[(i + 1) % count]);
        if (distance < least_spacing) {
            section.refuse(
                "points",
                fmt::format("points {} and {} are less than 0.1 m apart", i + 1, (i + 1) % count + 1),
                "Delete one of them.");
            return 0;
        }
        length += distance;
    }
    if (length > longest_road) {
        section.refuse("points",
                       fmt::format("the road is {:.0f} km long, and the limit is {} km", length / 1000,
                                   longest_road / 1000),
                       "Check the points' units, or split the road.");
    }
    return length;
}

} // namespace

void check_length_of_roads(const Section& roads) {
    double length = 0;
    for (const std::string& name : roads.keys()) {
        const Section road = roads.section(name);
        auto rows = read_points(road);
        if (!rows.empty() && road.flag_or("closed", false)) {
            rows.push_back(rows.front());
        }
        double own = 0;
        for (std::size_t i = 1; i < rows.size(); ++i) {
            own += plan_distance({rows[i - 1][0], rows[i - 1][1], 0}, {rows[i][0], rows[i][1], 0});
        }
        length += own > longest_road ? 0 : own; // that one is refused by itself
        if (length > longest_network) {
            throw BadInput(roads.origin(name),
                           fmt::format("the roads are more than {} km long in all", longest_network / 1000),
                           "Check the points' units, or keep only the roads that are driven.");
        }
    }
}

PlacedLayer read_road(const Section& section, RoadBed& bed) {
    const std::size_t problems = section.problem_count();
    const auto rows = read_points(section);
    const bool bridge = section.flag_or("bridge", false);
    SplineRoadSettings road{.closed = section.flag_or("closed", false)};
    road.width = section.value_or("width", road.width, Quantity::length, {0.1, 200});
    road.verge = section.value_or("verge", bridge ? 0 : road.verge, Quantity::length, {0, 200});
    road.bank = section.value_or("bank", 0, Quantity::number, grade_range);
    road.crown = section.value_or("crown", 0, Quantity::number, grade_range);
    const double smoothing = section.value_or("smoothing", 40, Quantity::length, {0, 500});
    if (section.problem_count() > problems) {
        return {};
    }
    for (const std::vector<double>& row : rows) {
        road.points.push_back({row[0], row[1], row.size() > 2 ? row[2] : 0});
    }
    if (road.closed && plan_distance(road.points.front(), road.points.back()) == 0) {
        road.points.pop_back();
    }
    const double length = check_points(section, road);
    const PlanFrame frame(read_pose(section));
    if (section.problem_count() > problems) {
        return {};
    }
    if (rows.front().size() == 2) {
        road.points = bed.follow(road, frame, smoothing, section.origin("points"));
    }
    return {.layer = make_spline_road(road),
            .laying = bridge ? Laying::cover : Laying::replace,
            .summary = fmt::format("about {:.0f} m long, {:g} m wide", length, road.width)};
}

} // namespace driveloop
