#pragma once

#include "config/reader/scenario/formulas.h"
#include "config/reader/scenario/path_reader.h"
#include "rt_core/scenario/scenario_settings.h"

namespace driveloop {

StepTrigger read_trigger(const Section& section, const Formulas& formulas);

/// Adds the step to the scenario, and declares what it captures.
void read_step(const Section& section, const std::string& name, const NamedPaths& paths, Formulas& formulas,
               ScenarioSettings& scenario);

/// Why nothing can wait for the step to be done; empty if something can.
std::string why_never_done(const StepSettings& step);

/// The section's tables `set` and `capture`.
std::vector<Assignment> read_sets(const Section& section, const Formulas& formulas);
std::vector<Assignment> read_captures(const Section& section, Formulas& formulas);

} // namespace driveloop
