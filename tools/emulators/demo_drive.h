#pragma once

#include "tools/emulators/cockpit_emulator.h"

namespace driveloop {

/// The emulated cockpit's own drive: a launch through the gears, the retarder, a bend to the left, and a full
/// stop. It follows a line laid out from where the vehicle stands, which config/grounds/demo.toml matches.
CockpitScript demo_drive(const SignalTable& table);

} // namespace driveloop
