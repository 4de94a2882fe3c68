#pragma once

#include "rt_core/world/vehicle.h"

namespace driveloop {

/// A chain in balance on the ground at the start's place, rolling at its speed. `signals` gives its loads and
/// lifts. If any wheel is `held` by a brake, the tyres already bear the pull of the slope.
ChainState settle(const Chain& chain, const StartSettings& start, double rim_angle,
                  const std::vector<bool>& held, const Environment& environment,
                  std::span<const double> signals);

} // namespace driveloop
