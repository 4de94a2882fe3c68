#pragma once

#include "io/text/csv_table.h"
#include "rt_core/control/speed_trace.h"

#include <optional>
#include <string>

namespace driveloop {

/// Reads a drive cycle, VECTO's too: time or distance, speed, and perhaps grade and stops. Other columns are
/// passed over. Both throw BadInput.
SpeedTrace read_cycle(const std::string& path);
SpeedTrace read_cycle(const CsvTable& table);

/// The headings of the columns that read_cycle() passes over, listed for a message.
std::string unused_cycle_columns(const CsvTable& table);

/// The column that read_cycle() takes for the speed, with any unit that its name implies.
std::optional<CsvColumn> find_speed_column(const CsvTable& table);

} // namespace driveloop
