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
      pedals_(settings.control.pedals), chain_(settings, settings.steering, table),
      driveline_(settings.driveline, chain_.wheel_count(), step, table),
      brakes_(settings.brakes, {}, step, table),
      controllers_(settings.control, settings.driveline.gearbox,
                   calibrate(settings, chain_, driveline_.final_drive(), ticks_per_control_ * step), table),
      ledger_(table),
      outputs_(
          table, "solver.",
          {{"capped", "1", "steps in which the friction solver reached its cap on pivots", whole_number}}) {
    for (std::size_t w = 0; w < chain_.wheel_count(); ++w) {
        ratios_.push_back(
            {table.add_input({wheel_prefix(w) + "drive_ratio", "1",
                              "a scripted drive torque, over what the tyre can take", false, -1, 1}),
             table.add_input({wheel_prefix(w) + "brake_ratio", "1",
                              "a scripted brake torque, over what the tyre can take", false, 0, 10})});
    }
    for (const TrailerBrakeSettings& trailer : settings.trailers) {
        const std::size_t unit = own_unit_count(settings) + trailers_.size();
        trailers_.emplace_back(trailer, calibrate_trailer(settings, chain_, unit, ticks_per_control_ * step),
                               WheelGroup{unit_prefix(settings, unit), chain_.units()[unit].first_wheel()},
                               step, table);
    }
}

template <typename Visit>
void Vehicle::for_each_unit(VehicleState& state, Visit visit) const {
    const std::size_t own = own_units();
    for (std::size_t u = 0; u < own; ++u) {
        visit(u, brakes_, state.brakes, std::size_t{0});
    }
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        visit(own + t, trailers_[t].brakes(), state.trailers[t].brakes,
              chain_.units()[own + t].first_wheel());
    }
}

template <typename Visit>
void Vehicle::for_each_axle_load(VehicleState& state, Visit visit) const {
    for_each_unit(state, [&](std::size_t u, const Brakes& brakes, BrakeState& of_brakes, std::size_t first) {
        const Chassis& unit = chain_.units()[u];
        for (std::size_t a = 0; a < unit.unit().axles().size(); ++a) {
            visit(brakes, of_brakes, (unit.first_wheel() - first) / 2 + a,
                  unit.unit().axles()[a].load(state.chain.units[u].unit.axles[a]));
        }
    });
}

/// The control line carries the pedal, or what the assists ask of every wheel.
TrailerLines Vehicle::lines_to(const VehicleState& state, std::size_t unit) const noexcept {
    if (const std::size_t leader = chain_.leader(unit); leader >= own_units()) {
        return state.trailers[leader - own_units()].lines;
    }
    const std::vector<PressureDemand>& demands = state.control.brakes.demands;
    const double assists = demands.empty() ? 0 : std::ranges::min(demands, {}, &PressureDemand::floor).floor;
    return {std::max(state.brakes.demand, clamp01(assists / brakes_.settings().pressure)),
            brakes_.supply_line(state.brakes), state.driver.parking_brake};
}

VehicleState Vehicle::start(const StartSettings& start, const DriverInputs& pedals,
                            const Environment& environment, std::span<const double> signals) const {
    const std::size_t wheels = chain_.wheel_count();
    VehicleState state{.scripted = std::vector<ScriptedTorque>(wheels),
                       .pushed = std::vector<Vec6>(unit_count())};
    take_inputs(state, pedals);
    const DriverInputs& driver = state.driver;
    state.brakes = brakes_.steady_state({driver.brake, driver.parking_brake}, axle_loads(calibration()));
    for (const TrailerBrakes& trailer : trailers_) {
        const std::size_t unit = own_units() + state.trailers.size();
        state.trailers.push_back(
            trailer.steady_state(lines_to(state, unit), chain_.parked(unit).has_value()));
    }

    std::vector<bool> held(wheels);
    for_each_unit(state, [&](std::size_t, const Brakes&, const BrakeState& brakes, std::size_t first) {
        for (std::size_t w = first; w < first + brakes.wheels.size(); ++w) {
            const bool parked = commands(state).park && driveline_.final_drive().weights[w] != 0;
            held[w] = start.speed == 0 && (brakes.wheels[w - first].torque > 0 || parked);
        }
    });
    state.chain = settle(chain_, start, limited(driver.steering, chassis().steering().lock), held,
                         environment, signals);

    for_each_axle_load(state, [](const Brakes&, BrakeState& brakes, std::size_t axle, double load) {
        brakes.loads[axle] = load;
    });

    state.equations = chain_.equations();
    for (std::size_t u = 0; u < unit_count(); ++u) {
        std::ranges::copy(state.chain.units[u].unit.spins, state.equations.of_unit(u).spins.begin());
    }
    state.driveline = driveline_.connect(signals, state.equations);
    state.solver = StepSolver(state.equations);

    state.sensors = sized_sensors(calibration().wheels.size());
    read_sensors(state);
    state.control = controllers_.initial_state(driver, state.sensors,
                                               -dot(environment.gravity, state.chassis().unit.rotation.x));
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        trailers_[t].start_ecu(state.trailers[t], state.chain.units[own_units() + t]);
    }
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
    sensors.input_speed = driveline.speeds[input_shaft];
    sensors.output_speed = driveline.speeds[output_shaft];
    sensors.range = driveline.final_drive.range;
    sensors.drive_torque = sensors.range * Driveline::output_torque(state.equations);
    sensors.gear_ratio = gear_ratio(driveline_.gearbox(), driveline.gearbox.gear);
    sensors.gear_engaged = driveline.gearbox.progress == 1;
}

void Vehicle::run_controllers(VehicleState& state, std::span<const double> signals) const noexcept {
    controllers_.update(state.control, state.driver, state.sensors, signals);
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        trailers_[t].run_ecu(state.trailers[t], state.chain.units[own_units() + t], signals);
    }
}

void Vehicle::move_actuators(VehicleState& state, std::span<const double> signals) const noexcept {
    const DriverInputs& driver = state.driver;
    state.energy.script +=
        chain_.work(state.chain, limited(driver.steering, chassis().steering().lock), signals, step_.length);

    for_each_axle_load(state, [](const Brakes& brakes, BrakeState& of_brakes, std::size_t axle, double load) {
        brakes.sense_load(of_brakes, axle, load);
    });
    // An electric vehicle's compressor has a motor of its own.
    const EngineSettings& engine = driveline_.engine().settings();
    const bool running = state.driveline.engine.running;
    const double compressor = engine.electric() ? as_number(running) * electric_compressor_speed
                                                : state.driveline.speeds[engine_shaft];
    brakes_.update(
        state.brakes,
        {std::max(driver.brake - state.control.brake_relief, 0.0), driver.parking_brake, compressor, running},
        state.control.brakes.valves);
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        const std::size_t u = own_units() + t;
        brakes_.give_air(state.brakes,
                         trailers_[t].update(state.trailers[t], lines_to(state, u),
                                             state.chain.couplings[u].joint, state.chain.units[u], signals));
    }
}

void Vehicle::add_forces(VehicleState& state, const Environment& environment,
                         std::span<const double> signals) const noexcept {
    chain_.add_forces(state.chain, environment, step_, state.equations);
    driveline_.add_forces(state.driveline, commands(state), signals, state.equations);
    add_wheel_torques(state, signals);
}

/// Rolling resistance, gear losses and brakes are one friction on each wheel.
void Vehicle::add_wheel_torques(VehicleState& state, std::span<const double> signals) const noexcept {
    for_each_unit(state, [&](std::size_t u, const Brakes&, const BrakeState& brakes, std::size_t first) {
        const Chassis& unit = chain_.units()[u];
        for (std::size_t own = 0; own < unit.unit().wheel_count(); ++own) {
            const std::size_t w = unit.first_wheel() + own;
            ScriptedTorque& scripted = state.scripted[w];
            scripted = {signals[ratios_[w].drive], signals[ratios_[w].brake]};
            if (scripted.drive != 0 || scripted.brake != 0) {
                const double greatest = unit.greatest_torque(state.chain.units[u], own);
                scripted = {scripted.drive * greatest, scripted.brake * greatest};
                state.equations.axles[w / 2].spin_impulse[w % 2] += step_.length * scripted.drive;
            }
            state.equations.wheel_friction[w].capacity +=
                state.driveline.final_drive.losses[w] + brakes.wheels[w - first].torque + scripted.brake;
        }
    });
}

/// Each part of a wheel's friction takes its share of the work.
void Vehicle::share_wheel_friction(VehicleState& state) const noexcept {
    for_each_unit(state, [&](std::size_t u, const Brakes& brakes, BrakeState& of_brakes, std::size_t first) {
        const Chassis& unit = chain_.units()[u];
        const double speed = std::abs(state.chain.units[u].motion.velocity.x);
        for (std::size_t w = unit.first_wheel(); w < unit.first_wheel() + unit.unit().wheel_count(); ++w) {
            const Friction& friction = state.equations.wheel_friction[w];
            const double turned =
                step_.length * (state.equations.spins[w] + state.solver.changes().spins[w] / 2);
            const double work = -friction.torque * turned;
            const double per_capacity = friction.capacity > 0 ? work / friction.capacity : 0;
            const double heat = per_capacity * of_brakes.wheels[w - first].torque;
            const double braking = heat + per_capacity * state.scripted[w].brake;
            const double gears = per_capacity * state.driveline.final_drive.losses[w];
            brakes.absorb(of_brakes, w - first, heat, speed);
            state.energy.brakes += braking;
            state.energy.gears += gears;
            state.energy.tyres += work - braking - gears;
            state.energy.script += state.scripted[w].drive * turned;
        }
    });
}

void Vehicle::integrate(VehicleState& state, const Environment& environment) const noexcept {
    const SpeedChanges& changes = state.solver.changes();
    share_wheel_friction(state);
    driveline_.advance(state.driveline, state.equations, changes, state.energy);
    for (std::size_t u = 0; u < unit_count(); ++u) {
        if (Vec6& pushed = state.pushed[u]; pushed != Vec6{}) {
            const UnitState& unit = state.chain.units[u].unit;
            Vec6 mean = stacked(transposed_times(unit.rotation, unit.velocity), unit.angular_velocity);
            add_scaled(mean, 0.5, changes.bodies[u]);
            state.energy.contact -= dot(pushed, mean);
            pushed = {};
        }
    }
    state.energy.joints += chain_.advance(state.chain, changes, step_);
    for (std::size_t u = 0; u < unit_count(); ++u) {
        ChassisState& unit = state.chain.units[u];
        chain_.units()[u].add_work(unit, environment, step_.length, state.energy);
        unit.motion = Chassis::motion(unit.unit, environment.gravity);
    }
}

/// Every speed is coupled to a body's or a shaft's within a step, and a sum is finite only if its terms are.
bool Vehicle::is_finite(const VehicleState& state) noexcept {
    Vec3 sum;
    for (const ChassisState& unit : state.chain.units) {
        sum += unit.motion.velocity + unit.motion.specific_force + unit.motion.angular_velocity +
               unit.unit.position;
    }
    const auto [engine, input, output] = state.driveline.speeds;
    return std::isfinite(dot(sum, sum) + engine + input + output + state.energy.tyres);
}

StoredEnergy Vehicle::stored_energy(const VehicleState& state) const noexcept {
    StoredEnergy stored = chain_.stored_energy(state.chain);
    stored.motion += driveline_.kinetic_energy(state.driveline);
    return stored;
}

void Vehicle::publish(const VehicleState& state, std::span<double> signals) const noexcept {
    chain_.publish(state.chain, signals);
    driveline_.publish(state.driveline, state.equations, signals);
    brakes_.publish(state.brakes, signals);
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        trailers_[t].publish(state.trailers[t], signals);
    }
    controllers_.publish(state.control, state.driver, signals);
    ledger_.publish(state.energy, stored_energy(state), state.stored_at_start, signals);
    outputs_.write(signals, state.solver.capped());
}

} // namespace driveloop
