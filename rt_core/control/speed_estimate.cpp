#include "rt_core/control/speed_estimate.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

constexpr double drift_rate = 0.3;              // m/s² at which wheels that may be slipping pull the estimate
constexpr double trusted_rate = 8;              // m/s² at which wheels that cannot be slipping do
constexpr double slip_per_acceleration = 0.012; // per m/s²
constexpr double settled_within = 0.8;          // m/s² of lateral acceleration, as a yaw-rate error
constexpr double slope_time = 1;                // s
constexpr double crest_time = 0.3;              // s
constexpr double lightly = 0.02;                // of a wheel's load: a brake force that makes next to no slip
constexpr double jitter = 6; // m/s² in the acceleration of a wheel whose sensor needs smoothing

/// What the wheels say of the speed, in m/s.
struct Evidence {
    double nearest = unlimited; ///< to what the accelerometer foresees
    double least = 0;
    double most = unlimited;
    SpeedEstimate::Wheel free_sum; ///< of the wheels that roll freely
    double free_count = 0;
};

/// m/s above which a wheel is disregarded. One alone may be much the fastest because its tyre is flat.
double most_believed(const SpeedEstimate& estimate, double foreseen) noexcept {
    constexpr double uneven_wear = 1.04;
    double fastest = 0;
    double second = 0;
    for (const SpeedEstimate::Wheel& wheel : estimate.wheels) {
        second = std::max(second, std::min(fastest, wheel.speed));
        fastest = std::max(fastest, wheel.speed);
    }
    return estimate.wheels.size() > 2 ? std::max(uneven_wear * second, foreseen) : unlimited;
}

bool is_braking(const Sensors& sensors, const EcuCalibration& calibration) noexcept {
    return sensors.parking_brake || std::ranges::max(sensors.supplies) > calibration.brake_threshold;
}

double direction_of(const Sensors& sensors, double otherwise) noexcept {
    double sum = 0;
    for (const double spin : sensors.wheel_speeds) {
        sum += spin;
    }
    return sum == 0 ? otherwise : std::copysign(1, sum);
}

// A wheel at (x, y) from the centre of mass, steered by δ, rolls at (vx − r y) cos δ + (vy + r x) sin δ.
void read_wheels(SpeedEstimate& estimate, const EcuCalibration& calibration,
                 const Sensors& sensors) noexcept {
    estimate.smoothing = sensors.wheel_smoothing / (sensors.wheel_smoothing + calibration.period);
    const math::SinCos mean = math::sin_cos(sensors.rim_angle / calibration.steering_ratio);
    for (std::size_t w = 0; w < estimate.wheels.size(); ++w) {
        const WheelCalibration& wheel = calibration.wheels[w];
        const auto [sin, cos] = wheel.arm.steer(mean).angle;
        const double sideways = estimate.lateral_speed + sensors.yaw_rate * wheel.ahead;
        const double forward =
            (sensors.wheel_speeds[w] * wheel.radius - sideways * sin) / std::max(cos, 0.2) +
            sensors.yaw_rate * wheel.left;
        // A lifted wheel stops, which must not be taken for a skid.
        const double speed =
            sensors.lifts[w / 2] > 0 ? estimate.speed : std::max(estimate.direction * forward, 0.0);
        SpeedEstimate::Wheel& seen = estimate.wheels[w];
        seen = {speed,
                blend((speed - seen.speed) / calibration.period, seen.acceleration, estimate.smoothing)};
    }
}

// A wheel that is neither braked nor driven, and is not spinning up from a skid, shows the true speed. A
// braked one can only read low, and a driven one high. One that may be off the ground shows nothing.
Evidence weigh_wheels(const SpeedEstimate& estimate, double foreseen, const EcuCalibration& calibration,
                      const Sensors& sensors) noexcept {
    Evidence evidence;
    // Off the brakes no wheel comes out of a skid, so one that is steady while the accelerometer says
    // otherwise shows that the slope has changed.
    const bool braking = is_braking(sensors, calibration);
    const double level = estimate.direction * sensors.specific_force.x;
    const double slowest = braking ? estimate.acceleration : std::min({estimate.acceleration, level, 0.0});
    const double quickest = braking ? estimate.acceleration : std::max({estimate.acceleration, level, 0.0});
    const double believed = most_believed(estimate, foreseen);
    const double margin = 1.5 + jitter * estimate.smoothing;
    for (std::size_t w = 0; w < estimate.wheels.size(); ++w) {
        const WheelCalibration& wheel = calibration.wheels[w];
        const auto [speed, acceleration] = estimate.wheels[w];
        if (sensors.lifts[w / 2] > 0 || speed > believed ||
            estimate.lateral_acceleration * calibration.centre_height / wheel.left > 0.5 * standard_gravity) {
            continue;
        }
        if (std::abs(speed - foreseen) < std::abs(evidence.nearest - foreseen)) {
            evidence.nearest = speed;
        }
        const bool braked = (sensors.pressures[w] - calibration.brake_threshold) * wheel.brake_gain >
                            lightly * wheel.load * wheel.radius;
        const double drive = estimate.direction * sensors.drive_torque * wheel.drive_weight;
        const bool driven = std::abs(drive) > lightly * wheel.load * wheel.radius;
        const bool rolling = !braked && !sensors.parking_brake && acceleration > slowest - margin &&
                             acceleration < quickest + margin;
        // A wheel that has been spinning may still be fast, though its torque is gone.
        if (wheel.drive_weight == 0 || (drive <= 0 && (braked || rolling))) {
            evidence.least = std::max(evidence.least, speed);
        }
        if (rolling && !driven) {
            evidence.free_sum = {evidence.free_sum.speed + speed,
                                 evidence.free_sum.acceleration + acceleration};
            ++evidence.free_count;
        } else if (drive > 0 && (rolling || (!braking && !braked && acceleration < quickest))) {
            evidence.most = std::min(evidence.most, speed);
        }
    }
    return evidence;
}

// Over a crest the accelerometer loses the climb's gravity, which reads as slowing down. A vehicle whose
// wheels all push is not taken to slow more than they do. Gives the m/s² that this puts down to the slope.
double lost_over_crest(const SpeedEstimate& estimate, const EcuCalibration& calibration,
                       const Sensors& sensors) noexcept {
    const bool all_driven = std::ranges::none_of(
        calibration.wheels, [](const WheelCalibration& wheel) { return wheel.drive_weight == 0; });
    if (estimate.acceleration >= 0 || estimate.direction * sensors.drive_torque <= 0 || !all_driven ||
        is_braking(sensors, calibration)) {
        return 0;
    }
    const double wheels =
        std::ranges::min(estimate.wheels, {}, &SpeedEstimate::Wheel::acceleration).acceleration;
    return std::max(std::min(wheels, 0.0) - estimate.acceleration, 0.0);
}

// Sideways speed is the integral of ay − r vx. While the vehicle has been yawing as it is steered, its tyres
// are far from their limit: the estimate is then drawn to what their stiffness gives, and a lasting ay − r vx
// can only be the road's banking.
void update_lateral(SpeedEstimate& estimate, const EcuCalibration& calibration,
                    const Sensors& sensors) noexcept {
    // The body's roll tips the accelerometer, which adds gravity to its reading.
    const double lateral = sensors.specific_force.y / (1 + calibration.roll_gradient * standard_gravity);
    const double period = calibration.period;
    const double astray = std::abs(
        sensors.yaw_rate - steered_yaw_rate(calibration, sensors, estimate.direction * estimate.speed));
    estimate.unsettled = std::max(astray * estimate.speed, estimate.unsettled * (1 - period));
    const double settled = 1 / (1 + square(square(estimate.unsettled / settled_within)));
    const double sliding = lateral - estimate.bank - sensors.yaw_rate * estimate.direction * estimate.speed;
    estimate.bank += period * 3 * settled * sliding;
    estimate.sliding = sliding;
    const double linear =
        sensors.yaw_rate * calibration.centre_ahead - calibration.rear_compliance * lateral * estimate.speed;
    const double trust = 0.1 + 3 * settled + 20 / (1 + square(estimate.speed)); // 1/s
    estimate.lateral_speed += period * (sliding + trust * (linear - estimate.lateral_speed));
    estimate.lateral_acceleration = lateral;
}

} // namespace

SpeedEstimate initial_estimate(const EcuCalibration& calibration, const Sensors& sensors, double slope) {
    SpeedEstimate estimate{.wheels = std::vector<SpeedEstimate::Wheel>(calibration.wheels.size()),
                           .direction = direction_of(sensors, 1),
                           .slope = slope,
                           .bank =
                               sensors.specific_force.y / (1 + calibration.roll_gradient * standard_gravity)};
    read_wheels(estimate, calibration, sensors);
    for (SpeedEstimate::Wheel& wheel : estimate.wheels) {
        wheel.acceleration = 0;
    }
    estimate.speed = std::ranges::max(estimate.wheels, {}, &SpeedEstimate::Wheel::speed).speed;
    return estimate;
}

// The accelerometer carries the estimate, and the wheels correct it.
void update_estimate(SpeedEstimate& estimate, const EcuCalibration& calibration,
                     const Sensors& sensors) noexcept {
    const double period = calibration.period;
    if (estimate.speed < 2) {
        estimate.direction = direction_of(sensors, estimate.direction);
    }
    update_lateral(estimate, calibration, sensors);
    estimate.acceleration = estimate.direction * (sensors.specific_force.x - estimate.slope +
                                                  sensors.yaw_rate * estimate.lateral_speed);
    const double lost = lost_over_crest(estimate, calibration, sensors);
    estimate.acceleration += lost;
    estimate.slope -= estimate.direction * lost * period / crest_time;
    const double foreseen = std::max(estimate.speed + period * estimate.acceleration, 0.0);
    read_wheels(estimate, calibration, sensors);
    const Evidence wheels = weigh_wheels(estimate, foreseen, calibration, sensors);

    if (wheels.free_count > 0) {
        estimate.speed =
            move_towards(foreseen, wheels.free_sum.speed / wheels.free_count, period * trusted_rate);
        // Of jittering accelerations, those that pass for rolling lean towards the estimate. Speeds do not.
        const double misread = estimate.smoothing > 0
                                   ? (foreseen - estimate.speed) / period
                                   : estimate.acceleration - wheels.free_sum.acceleration / wheels.free_count;
        estimate.slope += estimate.direction * misread * period / slope_time;
        return;
    }
    // A wheel that makes this acceleration must slip by about this much, so only more is held against it.
    const double working_slip = slip_per_acceleration * std::abs(estimate.acceleration) * foreseen;
    const double drifted =
        move_towards(foreseen, move_towards(wheels.nearest, foreseen, working_slip), period * drift_rate);
    estimate.speed =
        move_towards(foreseen, std::max(std::min(drifted, wheels.most), wheels.least), period * trusted_rate);
    // Whatever the wheels keep having to correct is taken for a change of slope.
    estimate.slope = limited(estimate.slope - estimate.direction * (estimate.speed - foreseen) / slope_time,
                             standard_gravity);
}

} // namespace driveloop
