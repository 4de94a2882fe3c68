#include "io/files/logged_drive.h"

#include "io/files/time_column.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double longest_drive = 86400; // s

/// The heading's own unit counts, since one setup serves many logs.
CsvColumn with_unit(CsvColumn column, const ColumnRequest& request) {
    if (request.as_written) {
        column.unit.clear();
    } else if (!request.unit.empty() && (column.unit.empty() || !quantity_of(column.unit))) {
        column.unit = request.unit;
    } else if (column.unit.empty()) {
        column.unit = si_unit(request.quantity);
    }
    return column;
}

CsvColumn time_column(const CsvTable& table, const ColumnRequest& request) {
    if (request.name.empty()) {
        return with_unit(find_time_column(table), request);
    }
    if (const auto column = table.find({request.name})) {
        return with_unit(*column, request);
    }
    throw BadInput(
        table.header_origin(),
        fmt::format("there is no time column {} among {}", in_quotes(request.name), table.headings()),
        "Name one of these in the setup's [time] table.");
}

} // namespace

double TimeSeries::at(double time, bool held) const noexcept {
    constexpr double rounding = 1e-9; // s; a tick's time may fall just short of the row that it stands for
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(times, time + rounding) - times.begin());
    if (next == 0) {
        return values.front();
    }
    const std::size_t row = next - 1;
    if (held || next == times.size() || time - rounding <= times[row]) {
        return values[row];
    }
    return values[row] + (values[next] - values[row]) * (time - times[row]) / (times[next] - times[row]);
}

TimeSeries smoothed(const TimeSeries& series, double width) {
    TimeSeries result = series;
    const double reach = width / 2 + 1e-9;
    std::size_t first = 0;
    std::size_t end = 0;
    double sum = 0;
    for (std::size_t i = 0; i < series.times.size() && width > 0; ++i) {
        for (; end < series.times.size() && series.times[end] <= series.times[i] + reach; ++end) {
            sum += series.values[end];
        }
        for (; series.times[first] < series.times[i] - reach; ++first) {
            sum -= series.values[first];
        }
        result.values[i] = sum / static_cast<double>(end - first);
    }
    return result;
}

LoggedDrive::LoggedDrive(const TextFile& file, const ColumnRequest& time) : table_(file) {
    Problems problems;
    times_ = read_times(table_, time_column(table_, time), true, problems);
    problems.throw_if_any();
    const double length = times_.back() - times_.front();
    if (length == 0) {
        throw BadInput(table_.origin(0), "no time passes in this trace", "Give rows at two times or more.");
    }
    if (length > longest_drive) {
        throw BadInput(origin_at(times_.front() + longest_drive),
                       fmt::format("the trace lasts {:g} s, which is more than a day", length),
                       "If its time is not in seconds, say so in the heading, as in \"time [ms]\".");
    }
}

std::optional<TimeSeries> LoggedDrive::column(const ColumnRequest& request, Problems& problems) const {
    const std::optional<CsvColumn> found = table_.find({request.name});
    if (!found) {
        return std::nullopt;
    }
    // A logger that writes each channel at its own rate may have nothing yet in its first row.
    std::size_t count = request.first_row_only ? 1 : times_.size();
    constexpr double soon = 0.5; // s
    while (count < times_.size() && table_.cell(count - 1, *found).empty() &&
           times_[count] < times_.front() + soon) {
        ++count;
    }
    const std::vector<double> values =
        table_.values_with_gaps(with_unit(*found, request),
                                request.as_written ? Quantity::number : request.quantity, count, problems);
    TimeSeries series;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (!std::isnan(values[row])) {
            series.times.push_back(times_[row]);
            series.values.push_back(values[row]);
        }
    }
    return series;
}

Origin LoggedDrive::origin_at(double time) const {
    const auto row = static_cast<std::size_t>(std::ranges::lower_bound(times_, time) - times_.begin());
    return table_.origin(std::min(row, times_.size() - 1));
}

} // namespace driveloop
