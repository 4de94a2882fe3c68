#pragma once

#include <nlohmann/json_fwd.hpp>

namespace driveloop {

struct DriveSnapshot;
struct RunPlan;

/// A line for the loop's timing and for each device: its `name`, a `text`, and a `tone` of good, warning or
/// bad.
nlohmann::ordered_json rig_health(const RunPlan& plan, const DriveSnapshot& now);

} // namespace driveloop
