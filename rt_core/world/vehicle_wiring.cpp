#include "rt_core/world/vehicle.h"

// What lies between a vehicle's parts and its controllers: sensors, coils, and the faults in either.
namespace driveloop {

SensorMounts Vehicle::sensor_mounts() const {
    SensorMounts mounts{.air_tanks = brakes_.settings().air.has_value()};
    const auto add_wheels = [&](const EcuCalibration& unit) {
        for (const WheelCalibration& wheel : unit.wheels) {
            mounts.radii.push_back(wheel.radius);
        }
    };
    add_wheels(calibration());
    for (const TrailerBrakes& trailer : trailers_) {
        add_wheels(trailer.calibration());
    }
    return mounts;
}

void Vehicle::measure(VehicleState& state) const noexcept {
    const ChassisState& body = state.chassis();
    sensors_.measure_body(state.measuring,
                          {chassis().unit().origin() + body.unit.whole.centre, body.motion.specific_force,
                           body.motion.angular_velocity, body.unit.angular_acceleration, body.rim_angle,
                           state.brakes.supplies.front(), state.brakes.air.tanks});
    const std::size_t own = own_units();
    for (std::size_t u = 0; u < unit_count(); ++u) {
        const std::size_t first = chain_.units()[u].first_wheel();
        const std::vector<double>& spins = state.chain.units[u].unit.spins;
        sensors_.measure_wheels(state.measuring, first, spins,
                                u < own ? std::span(state.brakes.pressures).subspan(first, spins.size())
                                        : std::span(state.trailers[u - own].brakes.pressures));
    }
    sensors_.finish(state.measuring);
}

void Vehicle::report(std::span<const double> readings, Sensors& sensors) const noexcept {
    if (sensors_.can_err()) {
        sensors_.report_body(readings, sensors);
        sensors_.report_wheels(readings, 0, sensors);
    }
}

bool Vehicle::control_is_due(VehicleState& state) const noexcept {
    const bool due = state.ticks_to_control == 0;
    state.ticks_to_control = (due ? ticks_per_control_ : state.ticks_to_control) - 1;
    return due;
}

void Vehicle::read_sensors(VehicleState& state) const noexcept {
    Sensors& sensors = state.sensors;
    auto wheel_speed = sensors.wheel_speeds.begin();
    auto lift = sensors.lifts.begin();
    for (const ChassisState& unit : std::span(state.chain.units).first(own_units())) {
        wheel_speed = std::ranges::copy(unit.unit.spins, wheel_speed).out;
        lift = std::ranges::copy(unit.lifts, lift).out;
    }
    std::ranges::copy(state.brakes.pressures, sensors.pressures.begin());
    std::ranges::copy(state.brakes.supplies, sensors.supplies.begin());
    sensors.specific_force = state.chassis().motion.specific_force;
    sensors.yaw_rate = state.chassis().motion.angular_velocity.z;
    sensors.rim_angle = state.chassis().rim_angle;
    sensors.axle_load = sensed_load(state.brakes);
    sensors.parking_brake = state.brakes.parking > 0;

    const DrivelineState& driveline = state.driveline;
    sensors.engine_speed = driveline.speeds[engine_shaft];
    sensors.engine_demand = driveline.engine.demand;
    sensors.engine_torque = driveline.engine.torque;
    sensors.engine_braking = driveline.engine.braking;
    sensors.retarder_torque = driveline.retarder.torque;
    sensors.input_speed = driveline.speeds[input_shaft];
    sensors.output_speed = driveline.speeds[output_shaft];
    sensors.range = driveline.final_drive.range;
    sensors.drive_torque = sensors.range * Driveline::output_torque(state.equations);
    sensors.gear_ratio = gear_ratio(driveline_.gearbox(), driveline.gearbox.gear);
    sensors.gear_engaged = driveline.gearbox.progress == 1;
}

void Vehicle::run_controllers(VehicleState& state, std::span<const double> signals) const noexcept {
    report(sensors_.published(signals), state.sensors);
    controllers_.update(state.control, state.driver, state.sensors, signals);
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        trailers_[t].run_ecu(state.trailers[t], state.chain.units[own_units() + t], sensors_, signals);
    }
}

const BrakeValves& Vehicle::work_valves(VehicleState& state, std::span<const double> signals) const noexcept {
    controllers_.brakes().drive_coils(state.control.brakes, signals);
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        trailers_[t].drive_coils(state.trailers[t], signals);
    }
    if (damage_.empty()) {
        return state.control.brakes.coils;
    }
    suffer_damage(state, signals);
    return state.damaged_valves;
}

void Vehicle::suffer_damage(VehicleState& state, std::span<const double> signals) const noexcept {
    damage_.update(state.damage, signals);
    state.damaged_valves = state.control.brakes.coils;
    damage_.harm_brakes(state.damage, 0, brakes_.settings(), state.damaged_valves, state.brakes);
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        damage_.harm_brakes(state.damage, trailers_[t].first_wheel(), trailers_[t].brakes().settings(),
                            state.trailers[t].coils, state.trailers[t].brakes);
    }
    for (std::size_t wheel = 0; wheel < chain_.wheel_count(); ++wheel) {
        state.measuring.rings[wheel].missing = damage_.missing_teeth(state.damage, wheel);
    }
    for (std::size_t u = 0; u < state.chain.units.size(); ++u) {
        std::size_t wheel = chain_.units()[u].first_wheel();
        for (WheelContact& contact : state.chain.units[u].contacts) {
            contact.set_deflation(state.damage.deflation[wheel++]);
        }
    }
}

} // namespace driveloop
