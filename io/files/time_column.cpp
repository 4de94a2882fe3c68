#include "io/files/time_column.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

std::optional<CsvColumn> time_column(const CsvTable& table) {
    return table.find({"time", "t", "cycSecs", "seconds", "secs", "test time", "elapsed time"});
}

} // namespace

bool has_time_column(const CsvTable& table) {
    return time_column(table).has_value();
}

CsvColumn find_time_column(const CsvTable& table) {
    if (auto column = time_column(table)) {
        return *column;
    }
    throw BadInput(table.header_origin(), "there is no time column among " + table.headings(),
                   "Name one column time. It is in seconds, unless it says otherwise, as in \"time [ms]\".");
}

std::vector<double> read_times(const CsvTable& table, const CsvColumn& column, bool may_repeat,
                               Problems& problems) {
    std::vector<double> times = table.values(column, Quantity::time, problems);
    for (std::size_t row = 1; row < times.size(); ++row) {
        const bool repeats = times[row] == times[row - 1];
        if (times[row] < times[row - 1] || (repeats && !may_repeat)) {
            problems.add(table.origin(row),
                         fmt::format("time {}: {} s follows {} s", repeats ? "stands still" : "goes backward",
                                     times[row], times[row - 1]),
                         repeats ? "Give each time once." : "Sort the rows by rising time.");
            return {};
        }
    }
    return times;
}

} // namespace driveloop
