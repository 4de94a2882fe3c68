#include "io/files/cycle_file.h"

#include "io/files/time_column.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

/// A speed column without a unit is in m/s. Above this it is far more likely to be in km/h or mph.
constexpr double fastest_unlabelled = 55;

/// VECTO's cycles head their columns <v> and <grad>, and its manual fixes their units, which are not SI.
std::optional<CsvColumn> with_vecto_unit(std::optional<CsvColumn> column, std::string_view heading,
                                         std::string_view unit) {
    if (column && column->unit.empty() && lower_case(column->heading) == heading) {
        column->unit = unit;
    }
    return column;
}

std::vector<double> read_speeds(const CsvTable& table, Problems& problems) {
    const std::optional<CsvColumn> column = find_speed_column(table);
    if (!column) {
        problems.add(table.header_origin(), "there is no speed column among " + table.headings(),
                     "Name one column speed and give its unit, as in \"speed [km/h]\".");
        return {};
    }
    std::vector<double> speeds = table.values(*column, Quantity::speed, problems);
    for (std::size_t row = 0; row < speeds.size(); ++row) {
        if (speeds[row] < 0) {
            problems.add(table.origin(row), fmt::format("the speed {} is negative", table.cell(row, *column)),
                         "A cycle is driven forward. To reverse, use --inputs.");
            break;
        }
        const auto written = split_number(table.cell(row, *column));
        if (speeds[row] > fastest_unlabelled && column->unit.empty() && written && written->rest.empty()) {
            problems.add(
                table.origin(row),
                fmt::format("the speed {} has no unit, and is unlikely to be in m/s", speeds[row]),
                fmt::format(R"(Head the column "{0} [km/h]", "{0} [mph]" or "{0} [m/s]".)", column->name));
            break;
        }
    }
    return speeds;
}

std::vector<double> read_grades(const CsvTable& table, Problems& problems) {
    const auto column = with_vecto_unit(
        table.find({"grade", "cycGrade", "grad", "gradient", "slope", "road grade"}), "<grad>", "%");
    if (!column) {
        return {};
    }
    const bool angle = quantity_of(column->unit) == Quantity::angle;
    std::vector<double> grades = table.values(*column, angle ? Quantity::angle : Quantity::number, problems);
    for (std::size_t row = 0; row < grades.size(); ++row) {
        grades[row] = angle ? std::tan(grades[row]) : grades[row];
        if (std::abs(grades[row]) >= 1) {
            problems.add(
                table.origin(row),
                fmt::format("the grade {} is 45 degrees or steeper", table.cell(row, *column)),
                fmt::format("Give the rise per metre, or head the column \"{} [%]\".", column->name));
            break;
        }
    }
    return grades;
}

} // namespace

std::optional<CsvColumn> find_speed_column(const CsvTable& table) {
    if (auto column = table.find({"speed", "v", "velocity", "target speed", "vehicle speed", "body.speed"})) {
        return with_vecto_unit(column, "<v>", "km/h");
    }
    // Names that are or hold their unit; cycMps is FASTSim's.
    for (const std::string unit : {"mps", "m/s", "kph", "km/h", "mph"}) {
        if (auto column = table.find({unit, "cyc" + unit, "speed" + unit})) {
            column->unit = column->unit.empty() ? unit : column->unit;
            return column;
        }
    }
    return std::nullopt;
}

SpeedTrace read_cycle(const CsvTable& table) {
    Problems problems;
    SpeedTrace trace{read_times(table, find_time_column(table), false, problems),
                     read_speeds(table, problems), read_grades(table, problems)};
    if (table.rows() < 2) {
        problems.add(table.origin(0), "a cycle needs at least two rows",
                     "Add a row for the time at which it ends.");
    }
    problems.throw_if_any();
    std::ranges::for_each(trace.time, [start = trace.time.front()](double& time) { time -= start; });
    return trace;
}

SpeedTrace read_cycle(const std::string& path) {
    return read_cycle(CsvTable(read_text_file(path, csv_size_limit)));
}

} // namespace driveloop
