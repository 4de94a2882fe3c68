#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/multibody/unit.h"
#include "rt_core/terrain/ground.h"
#include "rt_core/track/track_settings.h"

#include <span>

namespace driveloop {

/// The wheels that one belt runs round: the road wheels, and one more at each end.
inline constexpr std::size_t most_belt_wheels = most_road_wheels + 2;

/// Where the ground meets the belt's outer face, in the body frame.
struct BeltTouch {
    Vec3 point;
    Vec3 normal{0, 0, 1};      ///< unit, out of the ground
    double depth = -unlimited; ///< m; negative if they are apart
    double share = 0;          ///< of the way from its wheel to the next one behind
};

/// One of the wheels that a belt runs round, and what the belt meets there.
struct BeltWheel {
    Vec3 hub;          ///< body frame
    double radius = 0; ///< m, to the belt's outer face
    double reach = 0;  ///< m each way that it looks over the ground, which is at least halfway to the next

    GroundPoint below;
    BeltTouch level;   ///< with the tangent plane of the ground below
    BeltTouch nearest; ///< with the ground as it is
    BeltTouch other;   ///< with a second face or edge, as in a corner or beside a kerb
    BeltTouch run;     ///< of an edge with the belt between this wheel and the next one behind

    Vec3 last_hub;    ///< world frame, when it last met uneven ground
    double phase = 0; ///< of the ground's samples, which keeps them still as the wheel passes
};

/// The belt's straight stretch between two wheels, in the body frame.
struct BeltRun {
    BeltRun() = default;
    BeltRun(const BeltWheel& front, const BeltWheel& rear) noexcept;

    Vec3 start;    ///< where it leaves the front wheel
    Vec3 backward; ///< unit
    Vec3 inward;   ///< unit, away from the ground
    double length = 0;
};

/// Finds what one belt would touch if the ground did not give way. The wheels are in order from the front,
/// with their hubs placed. `width` is the belt's, in m.
void meet_ground(std::span<BeltWheel> wheels, const UnitState& unit, const Ground& ground,
                 double width) noexcept;

} // namespace driveloop
