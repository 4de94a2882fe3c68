#pragma once

#include "config/reader/comparison/comparison.h"

#include <string>
#include <vector>

namespace driveloop {

/// The columns of a logged drive that a setup asks for.
struct Trace {
    std::vector<double> times; ///< s, of every row
    /// By ColumnId, before the setup's table, scale, offset and delay. Empty for one that the log lacks.
    std::vector<TimeSeries> columns;
    std::vector<std::string> notices;

    [[nodiscard]] Stretch whole() const { return {times.front(), times.back()}; }
    [[nodiscard]] bool has(std::optional<ColumnId> id) const { return id && !columns[*id].empty(); }
    /// The quantity that a column stands for, in SI.
    [[nodiscard]] double value(const ComparisonSettings& setup, ColumnId id, double time) const noexcept {
        const ColumnMap& map = setup.columns[id];
        return map.convert(columns[id].at(time - map.delay, map.whole));
    }
};

/// Throws BadInput.
Trace read_trace(const std::string& path, const ComparisonSettings& setup);

} // namespace driveloop
