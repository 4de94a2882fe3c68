#pragma once

#include "tools/view/vehicle/body_plan.h"

namespace driveloop {

inline constexpr Finish chassis_black{{36, 37, 40}};

struct Coachwork {
    Panels body;
    Panels glazing; ///< with all else that the driver looks through or past
};

/// A unit's body in its vehicle frame: its contact shapes, rounded and cut for windows and wheels, with lamps
/// and a frame. A user's model takes the place of all that.
Coachwork build_coachwork(const BodyPlan& plan);

} // namespace driveloop
