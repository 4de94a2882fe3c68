#include "rt_core/world/vehicle.h"

#include "rt_core/world/calibration.h"
#include "rt_core/world/settling.h"

namespace driveloop {
namespace {

constexpr double electric_compressor_speed = 1500 * rpm;
constexpr double control_period = 0.005; // s

std::vector<TrailerBrakes> fit_trailers(const VehicleSettings& settings, const Chain& chain, double step,
                                        double period, SignalTable& table) {
    std::vector<TrailerBrakes> trailers;
    for (const TrailerBrakeSettings& trailer : settings.trailers) {
        const std::size_t unit = own_unit_count(settings) + trailers.size();
        trailers.emplace_back(trailer, calibrate_trailer(settings, chain, unit, period),
                              WheelGroup{unit_prefix(settings, unit), chain.units()[unit].first_wheel()},
                              step, table);
    }
    return trailers;
}

} // namespace

Vehicle::Vehicle(const VehicleSettings& settings, double step, SignalTable& table)
    : step_{step}, ticks_per_control_(std::max(static_cast<int>(control_period / step + 1e-6), 1)),
      pedals_(settings.control.pedals), chain_(settings, settings.steering, table),
      driveline_(settings.driveline, chain_.wheel_count(), step, table),
      brakes_(settings.brakes, {}, step, table),
      controllers_(settings.control, settings.driveline,
                   calibrate(settings, chain_, driveline_.final_drive(), ticks_per_control_ * step), table),
      trailers_(fit_trailers(settings, chain_, step, calibration().period, table)),
      sensors_(settings.control.sensors, sensor_mounts(), step, table), damage_(settings.damage, step, table),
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
    state.damage = damage_.initial_state(wheels);
    state.measuring = sensors_.initial_state();
    measure(state);
    read_sensors(state);
    report(state.measuring.readings, state.sensors);
    state.control = controllers_.initial_state(
        driver, state.sensors, -dot(environment.gravity, state.chassis().unit.rotation.x), signals);
    state.damaged_valves = state.control.brakes.coils;
    for (std::size_t t = 0; t < trailers_.size(); ++t) {
        trailers_[t].start_ecu(state.trailers[t], state.chain.units[own_units() + t]);
    }
    driveline_.start(state.driveline, commands(state), signals, state.equations);
    state.stored_at_start = stored_energy(state);
    return state;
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
    brakes_.update(state.brakes,
                   {Controllers::brake_pedal(state.control, driver), driver.parking_brake, compressor,
                    running, controllers_.brakes().outside().pressures(signals)},
                   work_valves(state, signals));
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
    measure(state);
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
    sensors_.publish(state.measuring, signals);
    ledger_.publish(state.energy, stored_energy(state), state.stored_at_start, signals);
    outputs_.write(signals, state.solver.capped());
}

} // namespace driveloop
