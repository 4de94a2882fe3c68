#pragma once

#include "rt_core/contact/ring_shift.h"
#include "rt_core/tyre/tyre.h"

namespace driveloop {

struct SoilField;

/// A wheel against the undisturbed ground, in the world frame.
struct WheelPlace {
    Vec3 foot; ///< m: over the point where it meets the ground, at the hub's height
    Mat3 axes; ///< heading, left, and the ground's normal
    /// m that the unloaded tyre would reach below that ground. The tyre's deflection and the sinkage share
    /// it.
    double overlap = 0;
    RingShift obstacle; ///< what clears those that stand out of the soil, along `axes`
};

/// How the soil carries a wheel. Directions are those of its WheelPlace.
struct SoilSupport {
    double deflection = 0; ///< m, of the tyre
    double sinkage = 0;    ///< m of the tread's bottom below the undisturbed ground
    double load = 0;       ///< N of the soil along the normal
    double stiffness = 0;  ///< N/m of tyre and soil together, to a further overlap
    double lean = 0;       ///< the pressure's push along the heading, over the load
    /// N that the soil bears before the wheel shoves it away: [along, across][backward or right, forward or
    /// left].
    Mat2 bulldozing{};
    double face_below_hub = 1; ///< over the radius: the middle of the soil's face ahead
    Vec3 hard_push;            ///< N of an obstacle, or of the hard ground beside the soil
    double shift = 0;          ///< m: the tyre's whole deflection, which that push may turn from the normal
    SoilTread tread;

    /// N·s/m with which bulldozing opposes the wheel's velocity, in m/s along and across. It has no spring,
    /// so it can only take energy out. `rolling_speed` is the rim's, in m/s.
    [[nodiscard]] Vec2 bulldozing_rates(const Vec2& velocity, double rolling_speed) const noexcept;
};

/// A round tyre, flattened by its deflection, on the cells of the soil.
class WheelOnSoil {
public:
    /// Balances the tyre against the cells for one step, and presses them. `sliding` is the m that the tread
    /// has slid in a step with the soil's whole strength against it. Gives false, and does nothing, on hard
    /// ground.
    bool press(const SoilField& field, const TyreSettings& tyre, const WheelPlace& place,
               double sliding) noexcept;
    /// Presses the rut that the wheel would have left over the last `length` m, at its last sinkage. A
    /// negative length is for a wheel that has come in reverse.
    void lay_rut(const SoilField& field, const TyreSettings& tyre, double length) const noexcept;

    /// All zero on hard ground.
    [[nodiscard]] const SoilSupport& support() const noexcept { return support_; }

private:
    SoilSupport support_;
    WheelPlace place_;
    double deflection_by_overlap_ = 1; ///< to foresee the next step's deflection
};

/// The most cells of this size that a tyre's contact takes in.
double contact_cells(const TyreSettings& tyre, double cell) noexcept;

} // namespace driveloop
