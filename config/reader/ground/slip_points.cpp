#include "config/reader/ground/slip_points.h"

#include "config/reader/units.h"

#include <cmath>
#include <map>

namespace driveloop {

std::vector<SlipPoint> read_slip_points(const CsvTable& table) {
    Problems problems;
    const auto column = [&](const std::string& name) {
        if (const auto found = table.find({name})) {
            return table.values(*found, Quantity::number, problems);
        }
        problems.add(table.header_origin(), "there is no column " + name,
                     "Give slip_ratio, tractive_N, load_N and sinkage_mm.");
        return std::vector<double>();
    };
    const std::vector<double> slips = column("slip_ratio");
    const std::vector<double> pulls = column("tractive_N");
    const std::vector<double> loads = column("load_N");
    const std::vector<double> sinkages = column("sinkage_mm");
    const auto angles =
        table.find({"slip_angle_deg"}) ? column("slip_angle_deg") : std::vector<double>(table.rows());
    problems.throw_if_any();
    std::map<long, std::vector<std::size_t>> groups;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        within({-1, 0.99}, slips[row], Quantity::number, table.origin(row));
        within(positive, loads[row], Quantity::force, table.origin(row));
        if (angles[row] == 0) {
            groups[std::lround(20 * slips[row])].push_back(row);
        }
    }
    if (groups.empty()) {
        throw BadInput(table.header_origin(), "no run has a slip angle of 0",
                       "Give runs that go straight ahead.");
    }
    std::vector<SlipPoint> points;
    for (const auto& group : groups) {
        const auto mean = [&](const std::vector<double>& values) {
            double sum = 0;
            for (const std::size_t row : group.second) {
                sum += values[row];
            }
            return sum / static_cast<double>(group.second.size());
        };
        points.push_back(
            {.slip = mean(slips), .load = mean(loads), .measured = {mean(pulls), mean(sinkages) / 1e3}});
    }
    return points;
}

} // namespace driveloop
