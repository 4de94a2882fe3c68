#pragma once

#include "config/reader/section.h"
#include "drivers/platform/base_settings.h"

namespace driveloop {

/// Reads a rig's [platform.base]. Whether it suits the rig's legs is for make_protocol() to say.
BaseSettings read_motion_base(const Section& base);

/// One line for `check`.
std::string summarise(const BaseSettings& base);

} // namespace driveloop
