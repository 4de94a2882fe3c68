#pragma once

#include "rt_core/scenario/scenario.h"

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace driveloop {

/// Lines for a run's report, the last of which is the verdict.
std::string to_text(const ScenarioResult& scenario);
/// In SI. What is not known is null.
nlohmann::ordered_json to_json(const ScenarioResult& scenario);

} // namespace driveloop
