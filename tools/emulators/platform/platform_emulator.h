#pragma once

#include "tools/cli/command.h"

namespace driveloop {

/// `driveloop emulate platform`
void declare_platform_emulator(const Command& emulate);

} // namespace driveloop
