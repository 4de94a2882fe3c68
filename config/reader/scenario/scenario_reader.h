#pragma once

#include "config/reader/section.h"
#include "rt_core/scenario/scenario_settings.h"

namespace driveloop {

struct WorldSettings;

/// Reads a scenario's parameter, step, end, measure and check tables; nothing if it has none. Expressions are
/// compiled against the world's signals, provided that the document has had no problem so far.
std::optional<ScenarioSettings> read_scenario(const Section& root, const WorldSettings& world);

/// A few lines on what the settings hold.
std::string summarise(const ScenarioSettings& scenario);

} // namespace driveloop
