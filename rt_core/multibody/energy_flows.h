#pragma once

namespace driveloop {

/// Work since the start, in J. Each part adds its own force × speed, so the sum is a real check on the step.
///
/// A torque's work is taken at the mean of the speeds before and after the step, which is exactly what
/// changes the kinetic energy.
struct EnergyFlows {
    double engine = 0; ///< given
    double script = 0; ///< given, by a scenario's torques on the wheels and by changes of load

    double engine_braking = 0;
    double converter = 0;
    double clutch = 0;
    double gears = 0;
    double brakes = 0;
    double retarder = 0;
    double tyres = 0;
    double suspension = 0;
    double joints = 0;
    double liquid = 0;
    double contact = 0;
    double air = 0;
    double height = 0;
};

} // namespace driveloop
