#pragma once

#include "config/reader/section.h"
#include "rt_core/motion/geometry.h"

namespace driveloop {

/// Reads a rig's [platform.geometry] and each [platform.AXIS], and refuses a mechanism that cannot work.
/// Without legs it is the reference hexapod, as it also is after a problem.
GeometrySettings read_geometry(const Section& platform);

} // namespace driveloop
