#include "tools/compare/trace.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

/// What the values of a column may be, in SI. Beyond it, the unit is likely to be wrong.
struct Plausible {
    std::optional<ColumnId> column;
    double low = 0;
    double high = 0;
};

std::vector<Plausible> plausible_values(const ComparisonSettings& setup) {
    constexpr double fastest = 150;  // m/s
    constexpr double sharpest = 1.4; // rad
    const FirstRow& first = setup.first_row;
    std::vector<Plausible> all{{first.speed, -fastest, fastest},
                               {first.lateral_speed, -fastest, fastest},
                               {first.yaw_rate, -5, 5},
                               {first.gear, -1, 32},
                               {first.x, -1e8, 1e8},
                               {first.y, -1e8, 1e8},
                               {first.heading, -100, 100},
                               {setup.held_speed, -fastest, fastest},
                               {setup.mean_wheel_angle, -sharpest, sharpest}};
    for (const ReplayedWheel& wheel : setup.wheels) {
        all.push_back({wheel.column, -sharpest, sharpest});
    }
    for (const ReplayedInput& input : setup.inputs) {
        // A measured pedal reads a little past its ends.
        const SignalInfo& signal = setup.table[input.signal];
        const double noise = signal.whole ? 0 : 0.1 * (signal.high - signal.low);
        all.push_back({input.column, signal.low - noise, signal.high + noise});
    }
    return all;
}

void check_values(const LoggedDrive& log, const ComparisonSettings& setup, const Trace& trace,
                  Problems& problems) {
    for (const Plausible& range : plausible_values(setup)) {
        if (!range.column) {
            continue;
        }
        const ColumnMap& map = setup.columns[*range.column];
        const TimeSeries& series = trace.columns[*range.column];
        const auto wrong = std::ranges::find_if(series.values, [&](double logged) {
            const bool fits = map.convert(logged) >= range.low && map.convert(logged) <= range.high;
            return !fits;
        });
        if (wrong != series.values.end()) {
            problems.add(log.origin_at(series.times[static_cast<std::size_t>(wrong - series.values.begin())]),
                         fmt::format("the column {} gives {} for {}, which is out of range",
                                     in_quotes(map.request.name),
                                     show_quantity(map.convert(*wrong), map.request.quantity), map.key),
                         "Give the column's unit in its heading or in the setup, or correct its scale.");
        }
    }
}

void refuse_absent(const CsvTable& table, const ColumnMap& map, bool is_there, Problems& problems) {
    std::vector<std::string> names;
    for (const CsvColumn& column : table.columns()) {
        names.push_back(column.name);
    }
    const auto guess = is_there ? std::nullopt : nearest_name(map.request.name, names);
    problems.add(table.header_origin(),
                 is_there
                     ? fmt::format("the column {} has no value for {}", in_quotes(map.request.name), map.key)
                     : fmt::format("there is no column {} for {}", in_quotes(map.request.name), map.key),
                 guess ? "Did you mean " + *guess + "?"
                       : "Name one of " + table.headings() + " in the setup, or give it optional = true.");
}

/// Loggers seldom write speeds and angles in SI.
void note_assumed_unit(const CsvTable& table, const ColumnRequest& request,
                       std::vector<std::string>& notices) {
    const auto column = table.find({request.name});
    const bool doubtful = request.quantity == Quantity::speed || request.quantity == Quantity::angle ||
                          request.quantity == Quantity::angular_speed;
    if (!column || !doubtful || request.as_written || !column->unit.empty() || !request.unit.empty()) {
        return;
    }
    const std::string notice = fmt::format("the column {} has no unit, and is taken to be in {}",
                                           in_quotes(request.name), si_unit(request.quantity));
    if (std::ranges::count(notices, notice) == 0) {
        notices.push_back(notice);
    }
}

/// The longest gap in what is replayed, if it is long enough to matter.
std::optional<std::string> describe_gap(const ComparisonSettings& setup, const Trace& trace) {
    constexpr double least_gap = 0.5; // s
    std::optional<std::string> notice;
    double longest = least_gap;
    for (ColumnId id = 0; id < setup.columns.size(); ++id) {
        std::vector<double> times = trace.columns[id].times;
        if (times.empty() || setup.columns[id].request.first_row_only ||
            setup.columns[id].key.starts_with("compare.")) {
            continue;
        }
        const double usual =
            (trace.times.back() - trace.times.front()) / static_cast<double>(trace.times.size());
        times.insert(times.begin(), trace.times.front());
        times.push_back(trace.times.back());
        for (std::size_t i = 1; i < times.size(); ++i) {
            if (const double gap = times[i] - times[i - 1]; gap > std::max(longest, 10 * usual)) {
                longest = gap;
                notice = fmt::format("the column {} has a gap from {:.10g} to {:.10g} s, which is bridged",
                                     in_quotes(setup.columns[id].request.name), times[i - 1], times[i]);
            }
        }
    }
    return notice;
}

} // namespace

Trace read_trace(const std::string& path, const ComparisonSettings& setup) {
    const LoggedDrive log(read_text_file(path, csv_size_limit), setup.time);
    Trace trace{log.times()};
    Problems problems;
    for (const ColumnMap& map : setup.columns) {
        const std::size_t before = problems.count();
        const std::optional<TimeSeries> series = log.column(map.request, problems);
        trace.columns.push_back(series.value_or(TimeSeries{}));
        note_assumed_unit(log.table(), map.request, trace.notices);
        if (!trace.columns.back().empty() || problems.count() > before) {
            continue;
        }
        if (map.required) {
            refuse_absent(log.table(), map, series.has_value(), problems);
        } else {
            trace.notices.push_back(fmt::format("the trace has no {} {}, so {} is skipped",
                                                series ? "value in the column" : "column",
                                                in_quotes(map.request.name), map.key));
        }
    }
    check_values(log, setup, trace, problems);
    problems.throw_if_any();
    if (auto gap = describe_gap(setup, trace)) {
        trace.notices.push_back(std::move(*gap));
    }
    return trace;
}

} // namespace driveloop
