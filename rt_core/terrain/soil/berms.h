#pragma once

#include "rt_core/terrain/soil/soil_field.h"

namespace driveloop {

/// Ends the soil's tick: soil that the ruts have displaced goes to berms, and berms slump. The tiles take
/// turns within a fixed budget of work, so that a backlog delays the berms and never the tick.
void move_loose_soil(const SoilField& field) noexcept;

} // namespace driveloop
