#pragma once

#include "io/crg/crg_header.h"
#include "rt_core/terrain/crg/crg_data.h"

namespace driveloop {

/// From a $ROAD_CRG_OPTS block. Throws BadInput.
CrgOptions read_crg_options(const CrgBlock& block);
/// From a $ROAD_CRG_MODS block; an empty one leaves the road where its header puts it. Throws BadInput.
CrgModifiers read_crg_modifiers(const CrgBlock& block);

} // namespace driveloop
