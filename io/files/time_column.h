#pragma once

#include "io/text/csv_table.h"

#include <vector>

namespace driveloop {

bool has_time_column(const CsvTable& table);
/// The column named time, t or the like. Throws BadInput if there is none.
CsvColumn find_time_column(const CsvTable& table);

/// Its values in seconds; empty after a problem. Time must rise, or with `may_repeat` at least not fall.
std::vector<double> read_times(const CsvTable& table, const CsvColumn& column, bool may_repeat,
                               Problems& problems);

} // namespace driveloop
