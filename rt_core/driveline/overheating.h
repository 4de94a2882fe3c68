#pragma once

#include "rt_core/math/curve.h"
#include "rt_core/math/scalar.h"

namespace driveloop {

inline constexpr double zero_celsius = 273.15; ///< K
inline constexpr double ambient_temperature = zero_celsius + 20;

/// A part that friction heats, as one lump.
struct HeatSettings {
    double capacity = unlimited;               ///< J/K
    double cooling = 0;                        ///< W/K
    double surroundings = ambient_temperature; ///< K
    Curve fade{1};                             ///< the share of its torque that is left, against K
};

/// Adds one step's `heat` (J), and cools by `draught` times the part's own cooling.
inline void warm(double& temperature, const HeatSettings& part, double heat, double draught,
                 double step) noexcept {
    const double lost = step * draught * part.cooling;
    temperature += (heat - lost * (temperature - part.surroundings)) / (part.capacity + lost);
}

} // namespace driveloop
