#pragma once

#include "rt_core/multibody/mass_properties.h"
#include "rt_core/suspension/axle.h"
#include "rt_core/tyre/tyre.h"

#include <vector>

namespace driveloop {

/// A sprung body on its axles, in the vehicle frame: ISO axes with z = 0 on the ground, unladen and at rest.
struct UnitSettings {
    MassProperties body; ///< sprung and unladen
    std::vector<MassProperties> payloads;
    double drag_area = 0;            ///< m², drag coefficient × frontal area
    std::vector<AxleSettings> axles; ///< from the front
    std::vector<TyreSettings> tyres; ///< one for each axle
};

/// The body with its payloads.
MassProperties laden_body(const UnitSettings& unit);

/// The force of each spring, left then right and in N, that holds `sprung` on level ground.
std::vector<Vec2> static_spring_forces(const MassProperties& sprung, const std::vector<AxleSettings>& axles);

/// The mean load on each axle's two wheels, in N, with `sprung` at rest on level ground.
std::vector<double> static_wheel_loads(const MassProperties& sprung, const std::vector<AxleSettings>& axles);

/// The x of the line that the unit turns about at walking pace: the mean of the axles that are not steered.
double turning_line(const std::vector<AxleSettings>& axles);

/// rad that the laden body rolls for each m/s² of lateral acceleration.
double roll_gradient(const UnitSettings& unit);

} // namespace driveloop
