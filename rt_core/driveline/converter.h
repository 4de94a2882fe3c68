#pragma once

#include "rt_core/math/curve.h"

namespace driveloop {

/// Both curves are against the speed ratio, turbine over pump, which passes 1 on overrun.
struct ConverterSettings {
    Curve capacity;       ///< pump torque over pump speed², N·m·s²/rad²
    Curve multiplication; ///< turbine torque over pump torque
};

/// A converter for an engine of which nothing more is known: it stalls at `stall_speed` (rad/s) under
/// `stall_torque` (N·m), where it multiplies by `stall_ratio`.
ConverterSettings default_converter(double stall_speed, double stall_torque, double stall_ratio);

/// Gives a curve that stops at or before a speed ratio of 1 its overrun side, as a plain fluid coupling.
ConverterSettings with_overrun(const ConverterSettings& converter);

struct ConverterTorques {
    double pump = 0;    ///< N·m taken from the engine
    double turbine = 0; ///< N·m given to the gearbox
    double damping = 0; ///< N·m·s/rad by which the pump torque grows with slip; never negative
};

ConverterTorques converter_torques(const ConverterSettings& converter, double pump_speed,
                                   double turbine_speed) noexcept;

} // namespace driveloop
