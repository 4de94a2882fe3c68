#include "io/files/ground_points.h"

#include "rt_core/terrain/plan.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

std::vector<double> column_of(const CsvTable& table, const std::vector<std::string>& names,
                              Problems& problems) {
    const auto column = table.find(names);
    if (!column) {
        problems.add(table.header_origin(),
                     fmt::format("there is no column {}_m among {}", names[0], table.headings()),
                     "Give the columns x_m and y_m.");
        return {};
    }
    std::vector<double> values = table.values(*column, Quantity::length, problems);
    if (const auto far =
            std::ranges::find_if(values, [](double value) { return std::abs(value) >= world_reach; });
        far != values.end()) {
        problems.add(table.origin(static_cast<std::size_t>(far - values.begin())),
                     fmt::format("{} is {:g} m, which is past the end of the world", names[0], *far),
                     "Check the units.");
    }
    return values;
}

} // namespace

std::vector<Vec3> read_ground_points(const CsvTable& table) {
    Problems problems;
    const std::vector<double> x = column_of(table, {"x", "easting", "east"}, problems);
    const std::vector<double> y = column_of(table, {"y", "northing", "north"}, problems);
    const std::vector<double> ceilings =
        table.find({"below"}) ? column_of(table, {"below"}, problems) : std::vector(x.size(), unlimited);
    problems.throw_if_any();
    std::vector<Vec3> points;
    points.reserve(x.size());
    for (std::size_t row = 0; row < x.size(); ++row) {
        points.push_back({x[row], y[row], ceilings[row]});
    }
    return points;
}

} // namespace driveloop
