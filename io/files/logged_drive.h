#pragma once

#include "io/text/csv_table.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// Values against time, which does not fall. A gap in a log is simply a time that is absent.
struct TimeSeries {
    std::vector<double> times; ///< s
    std::vector<double> values;

    [[nodiscard]] bool empty() const noexcept { return times.empty(); }
    /// Linear between samples unless `held`, and held past the ends. Of two at one time, the second counts.
    [[nodiscard]] double at(double time, bool held = false) const noexcept;
};

/// Each value becomes the mean of those within `width` / 2 seconds of it.
TimeSeries smoothed(const TimeSeries& series, double width);

/// One column that is wanted from a log.
struct ColumnRequest {
    std::string name;
    Quantity quantity = Quantity::number;
    std::string unit;            ///< for a heading that gives none, or none that is known; SI if empty
    bool as_written = false;     ///< take the numbers as they stand, whatever their unit
    bool first_row_only = false; ///< the other rows are not looked at
};

/// A CSV log of a drive, from any logger: unevenly sampled, with gaps, and on a clock of its own.
class LoggedDrive {
public:
    /// Without a name, the time column is the one called time, t or the like. Throws BadInput.
    LoggedDrive(const TextFile& file, const ColumnRequest& time);

    /// In s, one for each row.
    [[nodiscard]] const std::vector<double>& times() const noexcept { return times_; }
    /// In SI. Nothing if there is no such column, and empty if it has no value or has a problem.
    [[nodiscard]] std::optional<TimeSeries> column(const ColumnRequest& request, Problems& problems) const;
    /// The row of the first sample at or after this time.
    [[nodiscard]] Origin origin_at(double time) const;
    [[nodiscard]] const CsvTable& table() const noexcept { return table_; }

private:
    CsvTable table_;
    std::vector<double> times_;
};

} // namespace driveloop
