#pragma once

#include "rt_core/math/curve.h"
#include "rt_core/math/vec3.h"

#include <array>
#include <vector>

namespace driveloop {

struct TelemetryWheel {
    double radius = 0;         ///< m, rolling
    double bump_travel = 0;    ///< m from the unladen length to each stop
    double rebound_travel = 0; ///< m
    bool driven = false;
};

/// What the formats tell of a vehicle that its signals do not.
struct TelemetryVehicle {
    double idle_speed = 0; ///< rad/s
    double top_speed = 0;  ///< rad/s of the engine
    Curve full_load;       ///< N·m against rad/s
    int gears = 0;
    std::vector<TelemetryWheel> wheels; ///< of the unit that the driver is in, in the order 1L, 1R, 2L, …
};

/// The wheel's signals of the same names, and what follows from them.
struct WheelSample {
    double speed = 0;         ///< rad/s
    double surface_speed = 0; ///< m/s
    double travel = 0;        ///< m
    double travel_rate = 0;   ///< m/s
    double compression = 0;   ///< 0 at the rebound stop, 1 at the bump stop
    double steer = 0;
    double fx = 0;
    double fy = 0;
    double load = 0;
    double slip = 0;
    double slip_angle = 0;
    double brake_temperature = 0; ///< K
};

/// All that varies smoothly and so is filtered, in SI and ISO 8855 axes. It holds nothing but doubles.
struct MotionSample {
    Vec3 position;                                  ///< world frame
    Mat3 attitude{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; ///< the body's axes; unlike angles they never wrap
    Vec3 velocity;                                  ///< body frame, as are the next three
    Vec3 acceleration;                              ///< without gravity
    Vec3 angular_velocity;
    Vec3 angular_acceleration;
    double speed = 0;
    double distance = 0;
    double engine_speed = 0;
    double engine_torque = 0;
    double full_load_torque = 0; ///< at that speed
    double throttle = 0;
    double brake = 0;
    double clutch = 0;
    double parking_brake = 0;
    double rim_angle = 0;
    double steering = 0; ///< share of the lock, left positive
    double rim_torque = 0;
    std::array<WheelSample, 4> wheels{}; ///< in the packet's order
};

/// What is sent as it stands at the packet's time.
struct StatusSample {
    bool driving = true; ///< false once a fault has faded the motion out
    int gear = 0;        ///< −1 in reverse
    int cylinders = 0;
    bool engine_running = false;
    bool abs_active = false;
    bool traction_active = false; ///< or stability control
    bool limiter_active = false;
};

struct VehicleSample {
    double time = 0; ///< s since the run began
    MotionSample motion;
    StatusSample status;
};

} // namespace driveloop
