#include "rt_core/world/vehicle.h"

#include "rt_core/world/calibration.h"
#include "rt_core/world/settling.h"

namespace driveloop {
namespace {

constexpr double control_period = 0.005; // s
constexpr double reversing_speed = 2;    // m/s

double output_speed_per_speed(const EcuCalibration& calibration) {
    double sum = 0;
    for (const WheelCalibration& wheel : calibration.wheels) {
        sum += wheel.drive_weight / wheel.radius;
    }
    return sum;
}

} // namespace

Vehicle::Vehicle(const VehicleSettings& settings, double step, SignalTable& table)
    : step_{step}, ticks_per_control_(std::max(static_cast<int>(control_period / step + 1e-6), 1)),
      chassis_(settings.unit, settings.steering, table),
      driveline_(settings.driveline, chassis_.unit().wheel_count(), step, table),
      brakes_(settings.brakes, step, table),
      brake_controller_(settings.assists,
                        calibrate(settings, chassis_, driveline_.final_drive(), ticks_per_control_ * step),
                        table),
      output_per_speed_(output_speed_per_speed(calibration())),
      shift_controller_(settings.shifting, settings.driveline.gearbox.ratios,
                        settings.driveline.engine.curves.governed_speed, reversing_speed * output_per_speed_,
                        calibration().period),
      outputs_(
          table, "solver.",
          {{"capped", "1", "steps in which the friction solver reached its cap on pivots", whole_number}}) {}

VehicleState Vehicle::start(const StartSettings& start, const DriverInputs& driver,
                            const Environment& environment) const {
    const std::size_t wheels = chassis_.unit().wheel_count();
    VehicleState state{.brakes = brakes_.steady_state(driver.brake, driver.parking_brake)};
    std::vector<bool> held(wheels);
    for (std::size_t w = 0; w < wheels; ++w) {
        const bool parked = driver.selector == Selector::park && driveline_.final_drive().weights[w] != 0;
        held[w] = start.speed == 0 && (state.brakes.torques[w] > 0 || parked);
    }
    state.chassis =
        settle(chassis_, start, limited(driver.steering, chassis_.steering().lock), held, environment);
    state.motion = chassis_.motion(state.chassis, environment.gravity);

    state.equations = chassis_equations(wheels);
    state.equations.spins = state.chassis.unit.spins;
    state.equations.rows = driveline_.rows();
    state.solver = StepSolver(wheels / 2, state.equations.rows.size());

    state.sensors = {std::vector<double>(wheels), std::vector<double>(wheels), std::vector<double>(wheels)};
    state.driveline.speeds[output_shaft] = start.speed * output_per_speed_;
    read_sensors(state);
    state.brake_controller =
        brake_controller_.initial_state(state.sensors, standard_gravity * state.chassis.unit.rotation.x.z);
    run_shift_controller(state, driver);
    driveline_.start(state.driveline, commands(state, driver), state.equations);
    return state;
}

bool Vehicle::control_is_due(VehicleState& state) const noexcept {
    const bool due = state.ticks_to_control == 0;
    state.ticks_to_control = (due ? ticks_per_control_ : state.ticks_to_control) - 1;
    return due;
}

void Vehicle::read_sensors(VehicleState& state) noexcept {
    Sensors& sensors = state.sensors;
    std::ranges::copy(state.chassis.unit.spins, sensors.wheel_speeds.begin());
    std::ranges::copy(state.brakes.pressures, sensors.pressures.begin());
    std::ranges::copy(state.brakes.supplies, sensors.supplies.begin());
    sensors.specific_force = state.motion.specific_force;
    sensors.yaw_rate = state.motion.angular_velocity.z;
    sensors.rim_angle = state.chassis.rim_angle;
    sensors.engine_demand = state.driveline.engine.demand;
    sensors.engine_torque = state.driveline.engine.torque;
    sensors.output_speed = state.driveline.speeds[output_shaft];
    sensors.parking_brake = state.brakes.parking > 0;
}

void Vehicle::run_shift_controller(VehicleState& state, const DriverInputs& driver) const noexcept {
    const SpeedEstimate& road = state.brake_controller.estimate;
    shift_controller_.update(state.shifting, driver,
                             {state.sensors.output_speed, road.direction * road.speed * output_per_speed_,
                              state.brake_controller.abs.active});
}

void Vehicle::run_controllers(VehicleState& state, const DriverInputs& driver) const noexcept {
    brake_controller_.update(state.brake_controller, state.sensors);
    run_shift_controller(state, driver);
}

void Vehicle::move_actuators(VehicleState& state, const DriverInputs& driver) const noexcept {
    const double rim_angle = limited(driver.steering, chassis_.steering().lock);
    chassis_.steer(state.chassis, rim_angle, (rim_angle - state.chassis.rim_angle) / step_.length);
    brakes_.update(state.brakes, driver.brake, driver.parking_brake, state.brake_controller.valves);
}

DrivelineCommands Vehicle::commands(const VehicleState& state, const DriverInputs& driver) noexcept {
    return {.throttle = driver.throttle,
            .torque_limit = state.brake_controller.torque_limit,
            .retarder = driver.retarder,
            .retarder_cut = state.brake_controller.abs.active || state.brake_controller.esp.active,
            .gear = state.shifting.gear,
            .lock_up = state.shifting.lock_up,
            .park = driver.selector == Selector::park};
}

void Vehicle::add_forces(VehicleState& state, const DriverInputs& driver,
                         const Environment& environment) const noexcept {
    chassis_.add_forces(state.chassis, environment, step_, state.equations);
    driveline_.add_forces(state.driveline, commands(state, driver), state.equations);
    for (std::size_t w = 0; w < state.brakes.torques.size(); ++w) {
        state.equations.wheel_friction[w].capacity += state.brakes.torques[w];
    }
}

void Vehicle::integrate(VehicleState& state, const Environment& environment) const noexcept {
    chassis_.advance(state.chassis, state.solver.changes(), step_);
    add_scaled(state.driveline.speeds, 1, state.solver.changes().shafts);
    state.motion = chassis_.motion(state.chassis, environment.gravity);
}

/// Every speed is coupled to the body's or a shaft's within a step, and a sum is finite only if its terms
/// are.
bool Vehicle::is_finite(const VehicleState& state) noexcept {
    const Vec3 sum = state.motion.velocity + state.motion.specific_force + state.motion.angular_velocity +
                     state.chassis.unit.position;
    const auto [engine, input, output] = state.driveline.speeds;
    return std::isfinite(dot(sum, sum) + engine + input + output);
}

void Vehicle::publish(const VehicleState& state, std::span<double> signals) const noexcept {
    chassis_.publish(state.chassis, state.motion, signals);
    driveline_.publish(state.driveline, state.equations, signals);
    brakes_.publish(state.brakes, signals);
    brake_controller_.publish(state.brake_controller, signals);
    outputs_.write(signals, state.solver.capped());
}

} // namespace driveloop
