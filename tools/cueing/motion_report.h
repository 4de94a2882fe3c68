#pragma once

#include "tools/cli/command.h"

namespace driveloop {

/// Adds `report` to the command `motion`.
void declare_motion_report(const Command& motion);

} // namespace driveloop
