#pragma once

#include "rt_core/tyre/magic_formula.h"

namespace driveloop {

struct MagicTreadSettings {
    double nominal_load = 0; ///< N; a multiple of the file's stands for that many tyres side by side
    /// The ground's friction at which the tyre gives the file's own forces.
    double test_friction = 0.9;
    MagicCoefficients coefficients;
};

/// A Magic Formula tyre on a vehicle: on either side, rolling either way, or at rest.
class MagicTread {
public:
    explicit MagicTread(const MagicTreadSettings& settings);

    [[nodiscard]] PeakForces peak(double load, double friction) const noexcept;
    [[nodiscard]] TreadGrip grip(const TreadMotion& motion) const noexcept;
    /// N/rad at small slip.
    [[nodiscard]] double cornering_stiffness(double load) const noexcept;
    /// In the file's own axes and on its side.
    [[nodiscard]] TyreForces steady_state(TyrePoint point, double friction) const noexcept;
    /// The share of the forces at zero slip, and of the moments, that acts at a forward speed in m/s.
    [[nodiscard]] double fade(double speed) const noexcept;

private:
    [[nodiscard]] double reference_speed(double speed, double slip_x, double slip_y,
                                         double friction_scale) const noexcept;

    MagicCoefficients c_;
    double count_;
    double test_friction_;
    double alpha_sign_; ///< −1 if the file's slip angle is the opposite of ISO's
    double rolling_arm_;
    std::array<double, 2> peak_slip_; ///< slip ratio and tangent of the slip angle, at the nominal load
    ValidRange tangent_range_;        ///< of the slip angle
};

} // namespace driveloop
