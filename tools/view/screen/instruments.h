#pragma once

#include "rt_core/terrain/plan.h"

namespace driveloop {

class Pen;
class Stage;

/// In the pen's units.
inline constexpr PlanPoint instruments_size{1000, 364};

/// The dials, gear, air, retarder and lamps of the driven vehicle. Their ranges come from its settings.
void draw_instruments(const Pen& pen, const Stage& stage);

} // namespace driveloop
