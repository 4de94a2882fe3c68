#include "rt_core/brakes/air_system.h"

// Air is taken as isothermal, so what a chamber gains in pressure × volume its tank loses.
namespace driveloop {
namespace {

constexpr double atmosphere = 101325;      // Pa
constexpr double spring_volume = 0.08;     // of the rear tank's
constexpr double line_conductance = 0.004; // m³/s, of a supply line

} // namespace

AirSystem::AirSystem(AirSettings settings, const std::string& prefix, double step, SignalTable& table)
    : settings_(std::move(settings)), step_(step), relay_(settings_.relay_lag, step),
      armature_(settings_.valve_lag, step), spring_(settings_.spring_lag, step),
      apply_share_(1 - math::exp(-step / settings_.apply_lag)),
      release_share_(1 - math::exp(-step / settings_.release_lag)),
      outputs_(table, prefix + "air.",
               {{"front_tank", "Pa", "gauge pressure in the front circuit's tank"},
                {"rear_tank", "Pa", "gauge pressure in the rear circuit's tank"},
                {"spring_pressure", "Pa", "gauge pressure that holds the spring brakes off"},
                {"compressing", "1", "1 while the governor has the compressor on load", whole_number},
                {"low_warning", "1", "1 while either tank is below the warning pressure", whole_number}}) {}

AirState AirSystem::steady_state(double demand, double parking) const {
    AirState state{.tanks = {settings_.cut_out, settings_.cut_out},
                   .line = std::vector<double>(
                       static_cast<std::size_t>(std::lround(settings_.line_delay / step_)) + 1, demand),
                   .relay = demand,
                   .valves = std::vector<WheelValves>(2 * settings_.chamber_volumes.size())};
    state.spring_pressure = spring_feed(state, parking);
    return state;
}

double AirSystem::signal(AirState& state, double demand) const noexcept {
    state.line[state.next] = demand;
    state.next = state.next + 1 < state.line.size() ? state.next + 1 : 0;
    relay_.follow(state.relay, state.line[state.next]);
    return state.relay;
}

/// The protection valve sends the air to the emptier tank.
void AirSystem::run_compressor(AirState& state, double engine_speed) const noexcept {
    const std::size_t lower = state.tanks[0] < state.tanks[1] ? 0 : 1;
    state.compressing = state.tanks[lower] < (state.compressing ? settings_.cut_out : settings_.cut_in);
    if (state.compressing) {
        const double turns = step_ * std::max(engine_speed, 0.0) / (2 * math::pi);
        state.tanks[lower] +=
            turns * settings_.compressor_displacement * atmosphere / settings_.tank_volumes[lower];
    }
    for (double& tank : state.tanks) {
        tank = std::max(tank - step_ * settings_.leak, 0.0);
    }
}

void AirSystem::update(AirState& state, const BrakeValves& commands, double engine_speed,
                       std::span<double> supplies, std::span<double> pressures) const noexcept {
    run_compressor(state, engine_speed);
    for (std::size_t c = 0; c < brake_circuits; ++c) {
        armature_.follow(state.bypass[c], commands.circuits[c].isolation);
    }
    for (std::size_t w = 0; w < pressures.size(); ++w) {
        WheelValves& valves = state.valves[w];
        armature_.follow(valves.inlet, commands.wheels[w].inlet);
        armature_.follow(valves.outlet, commands.wheels[w].outlet);
        const std::size_t c = circuit_of(w);
        double& tank = state.tanks[c];
        double& pressure = pressures[w];
        supplies[w] = std::min(supplies[w], tank);
        const double line = std::max(supplies[w], state.bypass[c] * tank);
        if (line > pressure) {
            const double gain = (1 - valves.inlet) * apply_share_ * (line - pressure);
            pressure += gain;
            tank = std::max(tank - gain * settings_.chamber_volumes[w / 2] / settings_.tank_volumes[c], 0.0);
        } else {
            pressure = std::max(
                pressure - (1 - valves.inlet) * release_share_ * (pressure - line + exhaust_pull), line);
        }
        pressure = std::max(pressure - valves.outlet * release_share_ * (pressure + exhaust_pull), 0.0);
    }
}

/// The springs are held off by whichever tank is fuller, and the lever lets that air out.
double AirSystem::spring_feed(const AirState& state, double lever) const noexcept {
    const double allowed = lever > 0 ? (1 - lever) * settings_.hold_off_pressure : settings_.cut_in;
    return state.tripped ? 0 : std::min(std::max(state.tanks[0], state.tanks[1]), allowed);
}

double AirSystem::update_springs(AirState& state, double lever) const noexcept {
    const std::size_t fuller = state.tanks[0] > state.tanks[1] ? 0 : 1;
    state.tripped =
        state.tanks[fuller] < (state.tripped ? settings_.warning_pressure : settings_.dump_pressure);
    const double before = state.spring_pressure;
    spring_.follow(state.spring_pressure, spring_feed(state, lever));
    draw(state, std::max(state.spring_pressure - before, 0.0) * spring_volume * settings_.tank_volumes[1]);
    return clamp01(1 - state.spring_pressure / settings_.hold_off_pressure);
}

double AirSystem::fill(AirState& state, double supply) const noexcept {
    double drawn = 0;
    for (std::size_t c = 0; c < brake_circuits; ++c) {
        const double volume = settings_.tank_volumes[c];
        const double air =
            std::min(step_ * line_conductance, volume) * std::max(supply - state.tanks[c], 0.0);
        state.tanks[c] += air / volume;
        drawn += air;
    }
    return drawn;
}

void AirSystem::draw(AirState& state, double air) const noexcept {
    const std::size_t fuller = state.tanks[0] > state.tanks[1] ? 0 : 1;
    state.tanks[fuller] = std::max(state.tanks[fuller] - air / settings_.tank_volumes[fuller], 0.0);
}

void AirSystem::publish(const AirState& state, std::span<double> signals) const noexcept {
    outputs_.write(signals, state.tanks[0], state.tanks[1], state.spring_pressure, state.compressing,
                   std::min(state.tanks[0], state.tanks[1]) < settings_.warning_pressure);
}

} // namespace driveloop
