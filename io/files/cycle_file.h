#pragma once

#include "io/text/csv_table.h"
#include "rt_core/control/speed_trace.h"

#include <optional>
#include <string>

namespace driveloop {

/// Reads a drive cycle: time, speed and perhaps grade. Other columns are passed over. Both throw BadInput.
SpeedTrace read_cycle(const std::string& path);
SpeedTrace read_cycle(const CsvTable& table);

/// The column that read_cycle() takes for the speed, with any unit that its name implies.
std::optional<CsvColumn> find_speed_column(const CsvTable& table);

} // namespace driveloop
