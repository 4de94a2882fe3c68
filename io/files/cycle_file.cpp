#include "io/files/cycle_file.h"

#include "io/files/time_column.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace driveloop {
namespace {

/// A speed column without a unit is in m/s. Above this it is far more likely to be in km/h or mph.
constexpr double fastest_unlabelled = 55;

std::optional<CsvColumn> find_distance_column(const CsvTable& table) {
    return table.find({"s", "distance"});
}

std::optional<CsvColumn> find_stop_column(const CsvTable& table) {
    return table.find({"stop", "stop time"});
}

/// VECTO's cycles have their own units where the header gives none: km/h and %.
bool is_vecto(const CsvTable& table) {
    const auto bracketed = [](const CsvColumn& column) { return column.heading.starts_with('<'); };
    return lower_case(table.header_origin().file).ends_with(".vdri") ||
           std::ranges::any_of(table.columns(), bracketed) ||
           (table.find({"s"}) && table.find({"v"}) && table.find({"stop"}));
}

std::optional<CsvColumn> with_vecto_unit(const CsvTable& table, std::optional<CsvColumn> column,
                                         const char* unit) {
    if (column && column->unit.empty() && is_vecto(table)) {
        column->unit = unit;
    }
    return column;
}

std::optional<CsvColumn> find_grade_column(const CsvTable& table) {
    return with_vecto_unit(table,
                           table.find({"grade", "cycGrade", "grad", "gradient", "slope", "road grade"}), "%");
}

/// A time column wins over a distance column, as it does in VECTO.
bool goes_by_distance(const CsvTable& table) {
    return !has_time_column(table) && find_distance_column(table);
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
    const auto column = find_grade_column(table);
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

void read_route(const CsvTable& table, const CsvColumn& column, SpeedTrace& trace, Problems& problems) {
    trace.distance = table.values(column, Quantity::length, problems);
    const auto before = std::ranges::adjacent_find(trace.distance, std::greater());
    if (before != trace.distance.end()) {
        problems.add(table.origin(static_cast<std::size_t>(before - trace.distance.begin()) + 1),
                     fmt::format("the distance goes backward: {} m follows {} m", before[1], before[0]),
                     "Sort the rows by rising distance.");
    }
    const auto stops = find_stop_column(table);
    trace.stop = stops ? table.values(*stops, Quantity::time, problems) : std::vector<double>(table.rows());
    const auto negative = std::ranges::find_if(trace.stop, [](double time) { return time < 0; });
    if (negative != trace.stop.end()) {
        problems.add(table.origin(static_cast<std::size_t>(negative - trace.stop.begin())),
                     fmt::format("the stop of {} s is negative", *negative),
                     "Write 0 where there is no stop.");
    }
    if (!trace.speed.empty() && std::ranges::max(trace.speed) == 0) {
        problems.add(table.origin(0), "every speed is 0, so the distance can never be covered",
                     "Give the speed to drive at between the stops.");
    }
}

/// A VECTO cycle with neither time nor distance has a row for each second.
std::vector<double> read_cycle_times(const CsvTable& table, Problems& problems) {
    const bool untimed =
        !has_time_column(table) && std::ranges::all_of(table.columns(), [](const CsvColumn& column) {
            return column.heading.starts_with('<');
        });
    if (!untimed) {
        return read_times(table, find_time_column(table), false, problems);
    }
    std::vector<double> times(table.rows());
    std::iota(times.begin(), times.end(), 0.0);
    return times;
}

} // namespace

std::optional<CsvColumn> find_speed_column(const CsvTable& table) {
    if (auto column = table.find({"speed", "v", "velocity", "target speed", "vehicle speed", "body.speed"})) {
        return with_vecto_unit(table, column, "km/h");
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
    const auto distances = goes_by_distance(table) ? find_distance_column(table) : std::nullopt;
    SpeedTrace trace{distances ? std::vector<double>() : read_cycle_times(table, problems),
                     read_speeds(table, problems), read_grades(table, problems)};
    if (distances) {
        read_route(table, *distances, trace, problems);
    }
    if (table.rows() < 2) {
        problems.add(table.origin(0), "a cycle needs at least two rows", "Add a row for where it ends.");
    }
    problems.throw_if_any();
    std::vector<double>& places = distances ? trace.distance : trace.time;
    std::ranges::for_each(places, [start = places.front()](double& place) { place -= start; });
    return trace;
}

std::string unused_cycle_columns(const CsvTable& table) {
    const bool by_distance = goes_by_distance(table);
    const std::array used{find_speed_column(table), find_grade_column(table),
                          has_time_column(table) ? std::optional(find_time_column(table))
                                                 : find_distance_column(table),
                          by_distance ? find_stop_column(table) : std::nullopt};
    std::vector<std::string> headings;
    for (const CsvColumn& column : table.columns()) {
        if (std::ranges::none_of(used,
                                 [&](const auto& other) { return other && other->index == column.index; })) {
            headings.push_back(in_quotes(column.heading));
        }
    }
    return joined(headings);
}

SpeedTrace read_cycle(const std::string& path) {
    return read_cycle(CsvTable(read_text_file(path, csv_size_limit)));
}

} // namespace driveloop
