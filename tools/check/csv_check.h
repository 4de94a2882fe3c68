#pragma once

#include "io/text/csv_table.h"
#include "rt_core/signals/signal_table.h"

#include <string>

namespace driveloop {

// Each reads a CSV file as one kind, and says what it holds or throws BadInput.

std::string check_inputs(const CsvTable& file, const SignalTable& signals);
std::string check_cycle(const CsvTable& file);
/// A table for a setting. Which columns it needs is known only from the key that names it.
std::string check_table(const CsvTable& file);

/// "inputs", "cycle" or "table".
std::string kind_of_csv(const CsvTable& file);

} // namespace driveloop
