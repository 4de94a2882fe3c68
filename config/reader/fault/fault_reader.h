#pragma once

#include "config/reader/section.h"
#include "rt_core/world/model.h"

namespace driveloop {

/// Reads what a test bench adds to a world: `run.seed`, `rig.hand_over` and the `[fault.NAME]` tables. Faults
/// refer to signals by their places in the table, so the rest of the world must have been read.
void read_bench(const Section& root, WorldSettings& world);

} // namespace driveloop
