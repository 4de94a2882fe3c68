#pragma once

#include "io/tyre/tir_file.h"
#include "rt_core/tyre/tyre.h"

namespace driveloop {

/// The tyre that a property file describes by itself, with estimates for the sizes that it leaves out.
TyreSettings tyre_of(const TirFile& tir);

} // namespace driveloop
