#pragma once

#include "config/reader/section.h"
#include "drivers/telemetry/telemetry_settings.h"

namespace driveloop {

/// [rig.telemetry], which has a table for each stream.
std::vector<TelemetrySettings> read_telemetry(const Section& streams);

/// One line for `check`.
std::string summarise(const TelemetrySettings& settings);

} // namespace driveloop
