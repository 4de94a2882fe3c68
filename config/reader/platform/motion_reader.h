#pragma once

#include "config/reader/section.h"
#include "rt_core/motion/cueing.h"

namespace driveloop {

/// Reads all of a rig's [platform] but its base.
MotionSettings read_motion(const Section& platform);

/// Two lines for `check`, with no newline at the end.
std::string summarise(const MotionSettings& motion);

} // namespace driveloop
