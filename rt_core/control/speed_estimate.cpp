#include "rt_core/control/speed_estimate.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

constexpr double drift_rate = 0.3; // m/s²: how fast wheels that may be slipping pull the estimate
constexpr double slope_time = 1.0; // s
constexpr double lightly = 0.02;   // of a wheel's load: a brake force that makes next to no slip

double direction_of(const Sensors& sensors, double otherwise) noexcept {
    double sum = 0;
    for (const double spin : sensors.wheel_speeds) {
        sum += spin;
    }
    return sum == 0 ? otherwise : std::copysign(1, sum);
}

/// A wheel that rolls round a bend moves at √((v − r y)² + (r l)²), for yaw rate r; this gives v back.
double centre_speed(const WheelCalibration& wheel, double spin, double direction, double yaw_rate) noexcept {
    const double along2 = square(spin * wheel.radius) - (wheel.steered ? square(yaw_rate * wheel.ahead) : 0);
    return std::max(std::sqrt(std::max(along2, 0.0)) + direction * yaw_rate * wheel.left, 0.0);
}

} // namespace

SpeedEstimate initial_estimate(const EcuCalibration& calibration, const Sensors& sensors, double slope) {
    SpeedEstimate estimate{.direction = direction_of(sensors, 1), .slope = slope};
    for (std::size_t w = 0; w < calibration.wheels.size(); ++w) {
        estimate.speed = centre_speed(calibration.wheels[w], sensors.wheel_speeds[w], estimate.direction,
                                      sensors.yaw_rate);
        estimate.wheels.push_back({.speed = estimate.speed});
    }
    return estimate;
}

// The accelerometer carries the estimate, and the wheels correct it. A wheel that is neither braked nor
// driven, and is not spinning up from a skid, shows the true speed. A braked one can only read low.
void update_estimate(SpeedEstimate& estimate, const EcuCalibration& calibration,
                     const Sensors& sensors) noexcept {
    const double period = calibration.period;
    if (estimate.speed < 2) {
        estimate.direction = direction_of(sensors, estimate.direction);
    }
    estimate.acceleration = estimate.direction * (sensors.specific_force.x - estimate.slope);
    const double foreseen = std::max(estimate.speed + period * estimate.acceleration, 0.0);

    double nearest = unlimited;
    double least = 0;
    double most = unlimited;
    double free_count = 0;
    SpeedEstimate::Wheel free;
    for (std::size_t w = 0; w < estimate.wheels.size(); ++w) {
        const WheelCalibration& wheel = calibration.wheels[w];
        SpeedEstimate::Wheel& seen = estimate.wheels[w];
        const double speed =
            centre_speed(wheel, sensors.wheel_speeds[w], estimate.direction, sensors.yaw_rate);
        seen = {speed, (speed - seen.speed) / period};
        nearest = std::abs(speed - foreseen) < std::abs(nearest - foreseen) ? speed : nearest;

        const bool braked = sensors.pressures[w] * wheel.brake_gain > lightly * wheel.load * wheel.radius;
        const bool driven = wheel.drive_weight != 0;
        const bool steady = std::abs(seen.acceleration - estimate.acceleration) < 1.5;
        if (!driven || (braked && sensors.engine_torque <= 0)) {
            least = std::max(least, speed);
        }
        if (!braked && steady && !driven) {
            free = {free.speed + speed, free.acceleration + seen.acceleration};
            ++free_count;
        } else if (!braked && steady && !sensors.parking_brake && sensors.engine_torque > 0) {
            most = std::min(most, speed);
        }
    }

    double measured_acceleration = 0;
    if (free_count > 0) {
        estimate.speed = blend(foreseen, free.speed / free_count, 0.5);
        measured_acceleration = free.acceleration / free_count;
    } else {
        const double drifted = move_towards(foreseen, nearest, period * drift_rate);
        const double bounded = std::max(std::min(drifted, most), least);
        // Whatever the wheels keep having to correct is taken for a change of slope.
        measured_acceleration = estimate.acceleration + limited((bounded - foreseen) / period, drift_rate);
        estimate.speed = bounded;
    }
    estimate.slope +=
        estimate.direction * (estimate.acceleration - measured_acceleration) * period / slope_time;
}

} // namespace driveloop
