#pragma once

#include "rt_core/tyre/magic_coefficients.h"

// The steady-state Magic Formula, in the axes and on the side of the property file.
namespace driveloop {

struct MagicInput {
    /// Its slips are within their ranges already; its load, camber and pressure need not be.
    TyrePoint point;
    double friction_scale = 1; ///< multiplies LMUX and LMUY
    double fade = 1;           ///< the share of the shifts and of the aligning torque that acts
};

struct MagicOutput {
    TyreForces forces;
    /// N per unit of slip: each force without its vertical shift, over its shifted slip.
    double secant_x = 0;
    double secant_y = 0;
};

/// The formulas themselves. `my` is that of a wheel rolling forward.
MagicOutput magic_formula(const MagicCoefficients& c, const MagicInput& input) noexcept;

/// What a test rig would read: slips are held within their ranges, and all fades below the file's low speed.
TyreForces magic_steady_state(const MagicCoefficients& c, TyrePoint point,
                              double friction_scale = 1) noexcept;

/// At zero camber and the tyre's own pressure, without the vertical shifts.
PeakForces magic_peak(const MagicCoefficients& c, double load) noexcept;
/// N per unit of slip ratio, and N/rad with the file's sign, under the same conditions.
double magic_slip_stiffness(const MagicCoefficients& c, double load) noexcept;
double magic_cornering_stiffness(const MagicCoefficients& c, double load) noexcept;
/// m: rolling resistance torque over load, rolling freely at the nominal load and speed.
double magic_rolling_arm(const MagicCoefficients& c) noexcept;

} // namespace driveloop
