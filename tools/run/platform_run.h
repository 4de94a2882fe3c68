#pragma once

#include "drivers/platform/platform_port.h"
#include "tools/run/port_report.h"
#include "tools/run/run_plan.h"

namespace driveloop {

class Simulation;

/// For a plan whose rig has a base. Waits for the base, and throws BadInput if it does not come.
std::shared_ptr<PlatformPort> open_platform(const RunPlan& plan, const Simulation& simulation);

/// For the dashboard. The port must outlive it.
std::function<std::string()> platform_line(PlatformPort& platform);

/// Returns once the base has parked, or can be moved no further.
PortReport close_platform(PlatformPort& platform);

} // namespace driveloop
