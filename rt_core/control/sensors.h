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
    Vec3 specific_force;              ///< m/s², body frame: an accelerometer also feels gravity
    double yaw_rate = 0;              ///< rad/s
    double rim_angle = 0;             ///< rad
    double engine_demand = 0;         ///< N·m that the engine's controller reports for the pedal
    double engine_torque = 0;         ///< N·m that it reports as delivered
    double output_speed = 0;          ///< rad/s of the gearbox's output shaft
    bool parking_brake = false;
};

struct WheelCalibration {
    double radius = 0;       ///< m, rolling
    double ahead = 0;        ///< m ahead of the centre of mass
    double left = 0;         ///< m from the centre line
    double inertia = 0;      ///< kg·m²
    double load = 0;         ///< N, at rest
    double brake_gain = 0;   ///< N·m/Pa
    double drive_weight = 0; ///< the wheel's torque over the gearbox's output torque
    bool steered = false;
    SteeringArm arm;
};

/// What the controllers were told of the vehicle when they were fitted to it.
struct EcuCalibration {
    double period = 0; ///< s between their updates
    std::vector<WheelCalibration> wheels;
    double mass = 0;            ///< kg
    double yaw_inertia = 0;     ///< kg·m²
    double centre_height = 0;   ///< m of the centre of mass
    double centre_ahead = 0;    ///< m that it is ahead of the line that the vehicle turns about
    double rear_compliance = 0; ///< rad of slip at that line per m/s²
    /// The steady yaw rate is speed × rim angle / (steering_ratio × (wheelbase + understeer × speed²)).
    double steering_ratio = 0;
    double wheelbase = 0;     ///< m
    double understeer = 0;    ///< rad per m/s²
    double roll_gradient = 0; ///< rad per m/s²
    double build_rate = 0;    ///< Pa/s through an open inlet valve
    double release_rate = 0;  ///< Pa/s through an open outlet valve
};

} // namespace driveloop
