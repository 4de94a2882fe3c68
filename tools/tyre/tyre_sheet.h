#pragma once

#include "tools/tyre/tyre_rig.h"

namespace driveloop {

/// An SVG sheet of the tyre's curves in pure and combined slip, within its valid ranges.
std::string tyre_sheet(const TyreRig& rig);

} // namespace driveloop
