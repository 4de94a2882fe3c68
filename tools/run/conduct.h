#pragma once

#include "tools/run/run_report.h"

#include <functional>

namespace driveloop {

/// Called when the ports are open and nothing has moved yet. It may attach ports of its own to the loop.
using BeforeStart = std::function<void(const RunPorts&, Loop&)>;

/// Opens a plan's ports, runs it to its end, closes them, and judges the run. Throws BadInput only before
/// anything moves.
RunReport conduct(const RunPlan& plan, const BeforeStart& before_start = {});

} // namespace driveloop
