#pragma once

#include "rt_core/math/vec3.h"
#include "rt_core/suspension/steering.h"

#include <vector>

namespace driveloop {

/// All that the controllers know of the vehicle's present state.
struct Sensors {
    std::vector<double> wheel_speeds; ///< rad/s
    std::vector<double> pressures;    ///< Pa at each brake
    std::vector<double> supplies;     ///< Pa that the driver sends towards each brake
    std::vector<double> lifts;        ///< of each axle: above 0 while it is being lifted or is up
    Vec3 specific_force;              ///< m/s², body frame: an accelerometer also feels gravity
    double yaw_rate = 0;              ///< rad/s
    double rim_angle = 0;             ///< rad
    double axle_load = 0;             ///< N on all its axles, as their springs show it
    bool parking_brake = false;
    double wheel_smoothing =
        0; ///< s over which the wheels' accelerations need smoothing; 0 if they are exact

    // As the engine's and the gearbox's controllers report them.
    double engine_speed = 0;    ///< rad/s
    double engine_demand = 0;   ///< N·m for the pedal
    double engine_torque = 0;   ///< N·m delivered
    double engine_braking = 0;  ///< N·m of engine brake or regeneration
    double retarder_torque = 0; ///< N·m on its shaft
    double input_speed = 0;     ///< rad/s of the gearbox
    double output_speed = 0;    ///< rad/s
    double drive_torque = 0;    ///< N·m into the first differential, driving forward positive
    double range = 1;           ///< the transfer case's reduction
    double gear_ratio = 0;      ///< of the gear that is engaged: negative in reverse, 0 in neutral
    bool gear_engaged = true;
};

inline Sensors sized_sensors(std::size_t wheels) {
    const std::vector<double> each(wheels);
    return {each, each, each, std::vector<double>(wheels / 2)};
}

struct WheelCalibration {
    double radius = 0;       ///< m, rolling
    double ahead = 0;        ///< m ahead of the centre of mass
    double left = 0;         ///< m from the centre line
    double inertia = 0;      ///< kg·m²
    double load = 0;         ///< N, at rest
    double brake_gain = 0;   ///< N·m/Pa
    double drive_weight = 0; ///< the wheel's torque over the first differential's
    bool steered = false;
    SteeringArm arm;
};

/// How fast the valves move a wheel's pressure p: each rate is the first figure in Pa/s plus the second × p.
struct ValveRates {
    double build = 0;
    double release = 0;
    double release_per_pressure = 0;
    double lag = 0; ///< s
};

/// How the mass and its height follow from the load on the axles.
struct LoadCalibration {
    double tare = 0;        ///< kg with no load and no trailer
    double tare_height = 0; ///< m
    double leverage = 1;    ///< kg of load for each kg that it puts on the axles
    double load_height = 0; ///< m
};

/// What the controllers were told of the vehicle when they were fitted to it.
struct EcuCalibration {
    double period = 0; ///< s between their updates
    std::vector<WheelCalibration> wheels;
    double mass = 0;            ///< kg, with its trailers
    double yaw_inertia = 0;     ///< kg·m²
    double centre_height = 0;   ///< m of the centre of mass
    double centre_ahead = 0;    ///< m that it is ahead of the line that the vehicle turns about
    double rear_compliance = 0; ///< rad of slip at that line per m/s²
    /// The steady yaw rate is speed × rim angle / (steering_ratio × (wheelbase + understeer × speed²)).
    double steering_ratio = 0;
    double wheelbase = 0;     ///< m
    double understeer = 0;    ///< rad per m/s²
    double roll_gradient = 0; ///< rad per m/s²

    LoadCalibration loading;

    ValveRates valves;
    double full_pressure = 0;    ///< Pa
    double brake_threshold = 0;  ///< Pa at which a brake starts to bite
    double brake_hysteresis = 0; ///< Pa
    double brake_force = 0;      ///< N at the ground for each Pa at every wheel, the trailers' too
    double pedal_force = 0;      ///< N at the ground for each unit of pedal, in gentle braking

    double efficiency = 1;     ///< between the engine and the wheels
    double final_gearing = 0;  ///< rad/s into the first differential for each m/s; also N for each N·m
    double engine_inertia = 0; ///< kg·m²
    double engine_torque = 0;  ///< N·m, the greatest
    double engine_lag = 0;     ///< s
    double idle_speed = 0;     ///< rad/s
    double governed_speed = 0; ///< rad/s
};

/// N on each axle at rest.
inline std::vector<double> axle_loads(const EcuCalibration& calibration) {
    std::vector<double> loads;
    for (std::size_t w = 0; w < calibration.wheels.size(); w += 2) {
        loads.push_back(2 * calibration.wheels[w].load);
    }
    return loads;
}

/// rad/s that the steering asks for at this forward speed.
inline double steered_yaw_rate(const EcuCalibration& calibration, const Sensors& sensors,
                               double speed) noexcept {
    return speed * sensors.rim_angle /
           (calibration.steering_ratio * (calibration.wheelbase + calibration.understeer * speed * speed));
}

/// N at the ground for each N·m of the engine, in the gear that is engaged.
inline double gearing(const EcuCalibration& calibration, const Sensors& sensors) noexcept {
    return std::abs(sensors.gear_ratio) * sensors.range * calibration.final_gearing;
}

} // namespace driveloop
