#pragma once

#include "config/reader/setup.h"
#include "tools/cli/command.h"

namespace driveloop {

/// The flags that choose and change a vehicle, a ground and a rig.
inline void declare_setup_options(const Command& command, SetupRequest& setup) {
    command.option("--vehicle", setup.vehicle, "A shipped name or a TOML file (default: car)");
    command.option("--ground", setup.ground, "A shipped name, a TOML file or a terrain file (default: flat)");
    command.option("--rig", setup.rig, "A shipped name or a TOML file (default: none)");
    command.option("--set", setup.overrides, "KEY=VALUE: override any setting; may be repeated");
}

} // namespace driveloop
