#include "rt_core/world/vehicle.h"

#include "rt_core/world/calibration.h"
#include "rt_core/world/settling.h"

namespace driveloop {
namespace {

constexpr double electric_compressor_speed = 1500 * rpm;
constexpr double control_period = 0.005; // s

} // namespace

Vehicle::Vehicle(const VehicleSettings& settings, double step, SignalTable& table)
    : step_{step}, ticks_per_control_(std::max(static_cast<int>(control_period / step + 1e-6), 1)),
      pedals_(settings.control.pedals), chassis_(settings.unit, settings.steering, table),
      driveline_(settings.driveline, chassis_.unit().wheel_count(), step, table),
      brakes_(settings.brakes, step, table),
      controllers_(settings.control, settings.driveline.gearbox,
                   calibrate(settings, chassis_, driveline_.final_drive(), ticks_per_control_ * step), table),
      ledger_(table),
      outputs_(
          table, "solver.",
          {{"capped", "1", "steps in which the friction solver reached its cap on pivots", whole_number}}) {
    for (std::size_t w = 0; w < chassis_.unit().wheel_count(); ++w) {
        ratios_.push_back(
            {table.add_input({wheel_prefix(w) + "drive_ratio", "1",
                              "a scripted drive torque, over what the tyre can take", false, -1, 1}),
             table.add_input({wheel_prefix(w) + "brake_ratio", "1",
                              "a scripted brake torque, over what the tyre can take", false, 0, 10})});
    }
}

VehicleState Vehicle::start(const StartSettings& start, const DriverInputs& pedals,
                            const Environment& environment, std::span<const double> signals) const {
    const std::size_t wheels = chassis_.unit().wheel_count();
    VehicleState state{.scripted = std::vector<ScriptedTorque>(wheels)};
    take_inputs(state, pedals);
    const DriverInputs& driver = state.driver;
    std::vector<double> axle_loads;
    for (std::size_t w = 0; w < wheels; w += 2) {
        axle_loads.push_back(2 * calibration().wheels[w].load);
    }
    state.brakes = brakes_.steady_state({driver.brake, driver.parking_brake}, axle_loads);

    std::vector<bool> held(wheels);
    for (std::size_t w = 0; w < wheels; ++w) {
        const bool parked = commands(state).park && driveline_.final_drive().weights[w] != 0;
        held[w] = start.speed == 0 && (state.brakes.wheels[w].torque > 0 || parked);
    }
    state.chassis =
        settle(chassis_, start, limited(driver.steering, chassis_.steering().lock), held, environment);
    state.motion = chassis_.motion(state.chassis, environment.gravity);

    state.equations = chassis_equations(wheels);
    state.equations.spins = state.chassis.unit.spins;
    state.driveline = driveline_.connect(signals, state.equations);
    state.solver = StepSolver(wheels / 2, state.equations.rows.size());

    state.sensors = {std::vector<double>(wheels), std::vector<double>(wheels), std::vector<double>(wheels)};
    read_sensors(state);
    state.control = controllers_.initial_state(driver, state.sensors,
                                               -dot(environment.gravity, state.chassis.unit.rotation.x));
    driveline_.start(state.driveline, commands(state), signals, state.equations);
    state.stored_at_start = stored_energy(state);
    return state;
}

bool Vehicle::control_is_due(VehicleState& state) const noexcept {
    const bool due = state.ticks_to_control == 0;
    state.ticks_to_control = (due ? ticks_per_control_ : state.ticks_to_control) - 1;
    return due;
}

void Vehicle::read_sensors(VehicleState& state) const noexcept {
    Sensors& sensors = state.sensors;
    std::ranges::copy(state.chassis.unit.spins, sensors.wheel_speeds.begin());
    std::ranges::copy(state.brakes.pressures, sensors.pressures.begin());
    std::ranges::copy(state.brakes.supplies, sensors.supplies.begin());
    sensors.specific_force = state.motion.specific_force;
    sensors.yaw_rate = state.motion.angular_velocity.z;
    sensors.rim_angle = state.chassis.rim_angle;
    sensors.parking_brake = state.brakes.parking > 0;

    const DrivelineState& driveline = state.driveline;
    sensors.engine_speed = driveline.speeds[engine_shaft];
    sensors.engine_demand = driveline.engine.demand;
    sensors.engine_torque = driveline.engine.torque;
    sensors.engine_braking = driveline.engine.braking;
    sensors.input_speed = driveline.speeds[input_shaft];
    sensors.output_speed = driveline.speeds[output_shaft];
    sensors.range = driveline.final_drive.range;
    sensors.drive_torque = sensors.range * Driveline::output_torque(state.equations);
    sensors.gear_ratio = gear_ratio(driveline_.gearbox(), driveline.gearbox.gear);
    sensors.gear_engaged = driveline.gearbox.progress == 1;
}

void Vehicle::move_actuators(VehicleState& state) const noexcept {
    const DriverInputs& driver = state.driver;
    const double rim_angle = limited(driver.steering, chassis_.steering().lock);
    chassis_.steer(state.chassis, rim_angle, (rim_angle - state.chassis.rim_angle) / step_.length);

    for (std::size_t a = 0; a < state.brakes.loads.size(); ++a) {
        brakes_.sense_load(state.brakes, a, chassis_.unit().axles()[a].load(state.chassis.unit.axles[a]));
    }
    // An electric vehicle's compressor has a motor of its own.
    const EngineSettings& engine = driveline_.engine().settings();
    const bool running = state.driveline.engine.running;
    const double compressor = engine.electric() ? as_number(running) * electric_compressor_speed
                                                : state.driveline.speeds[engine_shaft];
    brakes_.update(
        state.brakes,
        {std::max(driver.brake - state.control.brake_relief, 0.0), driver.parking_brake, compressor, running},
        state.control.brakes.valves);
}

void Vehicle::add_forces(VehicleState& state, const Environment& environment,
                         std::span<const double> signals) const noexcept {
    chassis_.add_forces(state.chassis, environment, step_, state.equations);
    driveline_.add_forces(state.driveline, commands(state), signals, state.equations);
    add_wheel_torques(state, signals);
}

/// Rolling resistance, gear losses and brakes are one friction on each wheel.
void Vehicle::add_wheel_torques(VehicleState& state, std::span<const double> signals) const noexcept {
    for (std::size_t w = 0; w < ratios_.size(); ++w) {
        ScriptedTorque& scripted = state.scripted[w];
        scripted = {signals[ratios_[w].drive], signals[ratios_[w].brake]};
        if (scripted.drive != 0 || scripted.brake != 0) {
            const double greatest = chassis_.greatest_torque(state.chassis, w);
            scripted = {scripted.drive * greatest, scripted.brake * greatest};
            state.equations.axles[w / 2].spin_impulse[w % 2] += step_.length * scripted.drive;
        }
        state.equations.wheel_friction[w].capacity +=
            state.driveline.final_drive.losses[w] + state.brakes.wheels[w].torque + scripted.brake;
    }
}

/// Each part of a wheel's friction takes its share of the work.
void Vehicle::share_wheel_friction(VehicleState& state) const noexcept {
    const double speed = std::abs(state.motion.velocity.x);
    for (std::size_t w = 0; w < ratios_.size(); ++w) {
        const Friction& friction = state.equations.wheel_friction[w];
        const double turned = step_.length * (state.equations.spins[w] + state.solver.changes().spins[w] / 2);
        const double work = -friction.torque * turned;
        const double per_capacity = friction.capacity > 0 ? work / friction.capacity : 0;
        const double heat = per_capacity * state.brakes.wheels[w].torque;
        const double braking = heat + per_capacity * state.scripted[w].brake;
        const double gears = per_capacity * state.driveline.final_drive.losses[w];
        brakes_.absorb(state.brakes, w, heat, speed);
        state.energy.brakes += braking;
        state.energy.gears += gears;
        state.energy.tyres += work - braking - gears;
        state.energy.script += state.scripted[w].drive * turned;
    }
}

void Vehicle::integrate(VehicleState& state, const Environment& environment) const noexcept {
    share_wheel_friction(state);
    driveline_.advance(state.driveline, state.equations, state.solver.changes(), state.energy);
    chassis_.advance(state.chassis, state.solver.changes(), step_);
    chassis_.add_work(state.chassis, environment, step_.length, state.energy);
    state.motion = chassis_.motion(state.chassis, environment.gravity);
}

/// Every speed is coupled to the body's or a shaft's within a step, and a sum is finite only if its terms
/// are.
bool Vehicle::is_finite(const VehicleState& state) noexcept {
    const Vec3 sum = state.motion.velocity + state.motion.specific_force + state.motion.angular_velocity +
                     state.chassis.unit.position;
    const auto [engine, input, output] = state.driveline.speeds;
    return std::isfinite(dot(sum, sum) + engine + input + output + state.energy.tyres);
}

StoredEnergy Vehicle::stored_energy(const VehicleState& state) const noexcept {
    StoredEnergy stored = chassis_.stored_energy(state.chassis);
    stored.motion += driveline_.kinetic_energy(state.driveline);
    return stored;
}

void Vehicle::publish(const VehicleState& state, std::span<double> signals) const noexcept {
    chassis_.publish(state.chassis, state.motion, signals);
    driveline_.publish(state.driveline, state.equations, signals);
    brakes_.publish(state.brakes, signals);
    controllers_.publish(state.control, state.driver, signals);
    ledger_.publish(state.energy, stored_energy(state), state.stored_at_start, signals);
    outputs_.write(signals, state.solver.capped());
}

} // namespace driveloop
