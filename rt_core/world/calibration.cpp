#include "rt_core/world/calibration.h"

namespace driveloop {
namespace {

// The single-track model for any number of axles. Axle i has cornering stiffness C, lies x ahead of the
// centre of mass and steers by g δ. With S_n = Σ C xⁿ and G_n = Σ C g xⁿ, force and moment balance give
//     r = v δ (S0 G1 − S1 G0) / (S0 S2 − S1² − m v² S1).
void fit_single_track(const VehicleSettings& vehicle, EcuCalibration& calibration) {
    const WheelCalibration& rear = calibration.wheels.back();
    calibration.rear_compliance =
        rear.load / (standard_gravity * Tyre(vehicle.unit.tyres.back()).cornering_stiffness(rear.load));
    Vec3 s;
    Vec3 g;
    for (std::size_t a = 0; a < vehicle.unit.axles.size(); ++a) {
        const WheelCalibration& wheel = calibration.wheels[2 * a];
        const double x = wheel.ahead;
        const Vec3 moments =
            2 * Tyre(vehicle.unit.tyres[a]).cornering_stiffness(wheel.load) * Vec3{1, x, x * x};
        s += moments;
        g += wheel.arm.steer({}).gain * calibration.steering_ratio * moments;
    }
    const double steering = s.x * g.y - s.y * g.x;
    if (steering == 0) {
        calibration.wheelbase = unlimited;
        return;
    }
    calibration.wheelbase = (s.x * s.z - square(s.y)) / steering;
    // The driver of a vehicle that oversteers still wants it to follow the wheel.
    calibration.understeer = std::max(-calibration.mass * s.y / std::abs(steering), 0.001);
}

void fit_brakes(const BrakeSettings& brakes, EcuCalibration& calibration) {
    calibration.valves = {brakes.hydraulic.build_rate, brakes.hydraulic.release_rate, 0,
                          brakes.hydraulic.valve_lag};
    if (const auto& air = brakes.air) {
        calibration.valves = {0.7 * brakes.pressure / air->apply_lag, exhaust_pull / air->release_lag,
                              1 / air->release_lag, air->valve_lag};
    }
    calibration.full_pressure = brakes.pressure;
    calibration.brake_threshold = brakes.threshold;
    calibration.brake_hysteresis = brakes.hysteresis;
    constexpr double gently = 0.2;
    for (std::size_t w = 0; w < calibration.wheels.size(); ++w) {
        const WheelCalibration& wheel = calibration.wheels[w];
        const AxleBrakeSettings& axle = brakes.axles[w / 2];
        const double share =
            axle.curve(gently) / gently * (axle.load_sensing ? (*axle.load_sensing)(2 * wheel.load) : 1);
        calibration.brake_force += wheel.brake_gain / wheel.radius;
        calibration.pedal_force += share * axle.torque / wheel.radius;
    }
}

void fit_driveline(const EngineSettings& engine, EcuCalibration& calibration) {
    for (const WheelCalibration& wheel : calibration.wheels) {
        calibration.final_gearing += wheel.drive_weight / wheel.radius;
    }
    calibration.engine_inertia = engine.inertia;
    calibration.engine_torque = engine.curves.full_load.greatest();
    calibration.engine_lag = engine.response_lag;
    calibration.idle_speed = engine.curves.idle_speed;
    calibration.governed_speed = engine.curves.governed_speed;
}

} // namespace

EcuCalibration calibrate(const VehicleSettings& vehicle, const Chassis& chassis,
                         const WheelShares& final_drive, double period) {
    const VehicleUnit& unit = chassis.unit();
    const Vec3 centre = unit.origin() + unit.whole().centre;
    EcuCalibration calibration{.period = period,
                               .mass = unit.whole().mass,
                               .yaw_inertia = unit.whole().inertia.z.z,
                               .centre_height = centre.z,
                               .centre_ahead = centre.x - turning_line(vehicle.unit.axles),
                               .steering_ratio = vehicle.steering.ratio,
                               .roll_gradient = roll_gradient(vehicle.unit)};
    const std::vector<double> loads = static_wheel_loads(laden_body(vehicle.unit), vehicle.unit.axles);

    for (std::size_t w = 0; w < unit.wheel_count(); ++w) {
        const AxleSettings& axle = vehicle.unit.axles[w / 2];
        const TyreSettings& tyre = vehicle.unit.tyres[w / 2];
        calibration.wheels.push_back({.radius = rolling_radius(tyre.radius, loads[w / 2] / tyre.stiffness.z),
                                      .ahead = axle.x - centre.x,
                                      .left = (w % 2 == 0 ? 0.5 : -0.5) * axle.track,
                                      .inertia = tyre.inertia,
                                      .load = loads[w / 2],
                                      .brake_gain = brake_gain(vehicle.brakes, w / 2),
                                      .drive_weight = final_drive.weights[w],
                                      .steered = axle.steered,
                                      .arm = chassis.steering_arm(w)});
    }
    fit_single_track(vehicle, calibration);
    fit_brakes(vehicle.brakes, calibration);
    fit_driveline(vehicle.driveline.engine, calibration);
    calibration.efficiency =
        vehicle.driveline.gearbox.efficiency * std::ranges::min(final_drive.efficiencies);
    return calibration;
}

} // namespace driveloop
