#pragma once

#include "rt_core/tyre/tread.h"

#include <array>

namespace driveloop {

/// One direction's force against slip, where slip is the slip speed over the rolling speed.
///
/// Each pair is the value at the nominal load and at twice that load. Forces are per unit load and, like
/// the slips, are for ground of friction 1: they scale with the friction, and the initial slope does not.
struct SlipCurve {
    std::array<double, 2> stiffness{};
    std::array<double, 2> peak{};
    std::array<double, 2> peak_slip{};
    std::array<double, 2> sliding{};
    std::array<double, 2> sliding_slip{}; ///< where the force has fallen to its sliding value
};

struct TmeasySettings {
    double nominal_load = 0; ///< N
    SlipCurve longitudinal;
    SlipCurve lateral;
    double trail = 0;            ///< m, pneumatic, at the nominal load and small slip
    double camber_stiffness = 0; ///< side force per unit load and rad, at the nominal load
    /// In combined slip the force opposes the sliding, and one stiffness serves both directions.
    bool force_along_slip = false;
    bool parabolic_fall = false; ///< past the peak; it is steeper at first than the usual cubic
    /// If above 0, the trail falls in a straight line to nothing at this many times the lateral peak slip.
    double trail_end = 0;
};

/// A steady-state tyre after Rill's TMeasy: one curve over combined slip, whose shape turns with its
/// direction.
class Tmeasy {
public:
    explicit Tmeasy(const TmeasySettings& settings)
        : settings_(settings), inverse_nominal_load_(1 / settings.nominal_load),
          camber_as_slip_(settings.camber_stiffness / settings.lateral.stiffness[0]) {}

    [[nodiscard]] PeakForces peak(double load, double friction) const noexcept;
    [[nodiscard]] TreadGrip grip(const TreadMotion& motion) const noexcept;
    /// N/rad at small slip.
    [[nodiscard]] double cornering_stiffness(double load) const noexcept;

private:
    [[nodiscard]] double overload(double load) const noexcept;

    TmeasySettings settings_;
    double inverse_nominal_load_;
    double camber_as_slip_; ///< the side slip that has the effect of 1 rad of camber
};

} // namespace driveloop
