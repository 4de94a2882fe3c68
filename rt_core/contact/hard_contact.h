#pragma once

#include "rt_core/contact/ring_shift.h"
#include "rt_core/multibody/unit.h"
#include "rt_core/terrain/ground.h"

namespace driveloop {

/// Where a wheel meets the ground, in the body frame.
struct ContactFrame {
    std::array<Vec3, 3> axes;
    Vec3 from_hub;
    double deflection = 0; ///< m; negative in the air
    double friction = 0;
    double camber = 0;                  ///< rad
    double rolling_resistance = 1;      ///< multiplies the tyre's own
    double rim_deflection = -unlimited; ///< m by which an obstacle has pressed through to the rim
    std::optional<std::uint32_t> soil;  ///< the soil region under the wheel
    /// On soil, the rest is the contact with the soil as it lay, and this is what clears the obstacles in it.
    RingShift obstacle;
    double obstacle_dent = -unlimited; ///< m, as `rim_deflection`
};

/// The contact with a plane, given its unit normal in the body frame and the hub's distance from it. It is
/// the point of the wheel's disc that is nearest the plane: on a slope that is not the point below the hub,
/// and the load turns no wheel. The surface's values are left at their defaults.
ContactFrame contact_with_plane(const Corner& corner, double radius, const Vec3& normal,
                                double clearance) noexcept;

/// Finds one wheel's contact with ground that does not give way, step after step.
class HardContact {
public:
    ContactFrame find(const UnitState& unit, const Corner& corner, const TyreSettings& tyre,
                      const Ground& ground) noexcept;

private:
    ContactFrame envelop(const UnitState& unit, const Corner& corner, const TyreSettings& tyre,
                         const Ground& ground, const Vec3& hub) noexcept;

    Vec3 foot_;             ///< the tyre's lowest point when it last met uneven ground, world frame
    double phase_ = 0;      ///< of the stations, which keeps them still on the ground as the wheel rolls
    double side_depth_ = 0; ///< m that a face beside the wheel reached into the tyre
};

} // namespace driveloop
