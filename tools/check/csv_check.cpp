#include "tools/check/csv_check.h"

#include "io/files/cycle_file.h"
#include "io/files/input_trace.h"
#include "io/files/time_column.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace driveloop {

std::string check_inputs(const CsvTable& file, const SignalTable& signals) {
    const InputTrace trace(file, signals);
    std::string text = fmt::format("{} rows, to {:g} s", file.rows(), trace.duration());
    for (const InputTrace::Track& track : trace.tracks()) {
        const SignalInfo& signal = signals[track.id];
        const auto [least, greatest] = std::ranges::minmax(track.values);
        text += fmt::format("\n{} from {:g} to {:g}{}", signal.name, least, greatest,
                            signal.unit == "1" ? "" : " " + signal.unit);
    }
    return text;
}

std::string check_cycle(const CsvTable& file) {
    const SpeedTrace trace = read_cycle(file);
    double distance = trace.by_distance() ? trace.distance.back() : 0;
    for (std::size_t row = 1; row < trace.time.size(); ++row) {
        distance += (trace.time[row] - trace.time[row - 1]) * (trace.speed[row] + trace.speed[row - 1]) / 2;
    }
    const std::string extent = trace.by_distance()
                                   ? fmt::format("by distance, {:g} s at stops",
                                                 std::accumulate(trace.stop.begin(), trace.stop.end(), 0.0))
                                   : fmt::format("{:g} s", trace.time.back());
    std::string text = fmt::format("{} rows, {}, {:.3f} km, up to {:.1f} km/h", file.rows(), extent,
                                   distance / 1000, 3.6 * std::ranges::max(trace.speed));
    if (const std::string unused = unused_cycle_columns(file); !unused.empty()) {
        text += "\npassed over: " + unused;
    }
    if (const auto column = find_speed_column(file); column && column->unit.empty()) {
        text += "\nthe speed column has no unit, so bare numbers in it are m/s";
    }
    if (std::ranges::any_of(trace.grade, [](double grade) { return grade != 0; })) {
        const auto [least, greatest] = std::ranges::minmax(trace.grade);
        text += fmt::format("\ngrade from {:g} % to {:g} %", 100 * least, 100 * greatest);
    }
    return text;
}

std::string check_table(const CsvTable& file) {
    Problems problems;
    std::string text =
        fmt::format("{} rows; check the file that names it to have its columns tried", file.rows());
    for (const CsvColumn& column : file.columns()) {
        const Quantity quantity = quantity_of(column.unit).value_or(Quantity::number);
        const std::vector<double> values = file.values(column, quantity, problems);
        if (values.empty()) {
            continue;
        }
        const auto before = std::ranges::adjacent_find(values, std::greater_equal());
        if (&column == file.columns().data() && before != values.end()) {
            problems.add(file.origin(static_cast<std::size_t>(before - values.begin()) + 1),
                         "the table is not sorted: " + in_quotes(column.heading) + " does not rise here",
                         "Sort the rows by their first column, and give each of its values once.");
        }
        const auto [least, greatest] = std::ranges::minmax(values);
        text += fmt::format("\n{} from {} to {}", column.name, show_quantity(least, quantity),
                            show_quantity(greatest, quantity));
    }
    problems.throw_if_any();
    return text;
}

std::string kind_of_csv(const CsvTable& file) {
    const auto is_control = [](const CsvColumn& column) {
        return name_key(column.name).starts_with("driver");
    };
    if (std::ranges::any_of(file.columns(), is_control)) {
        return "inputs";
    }
    if (lower_case(file.header_origin().file).ends_with(".vdri")) {
        return "cycle";
    }
    if (const auto speed = find_speed_column(file)) {
        return has_time_column(file) || quantity_of(speed->unit) != Quantity::angular_speed ? "cycle"
                                                                                            : "table";
    }
    return has_time_column(file) ? "inputs" : "table";
}

} // namespace driveloop
