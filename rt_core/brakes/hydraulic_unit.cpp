#include "rt_core/brakes/hydraulic_unit.h"

namespace driveloop {
namespace {

constexpr double rated_drop = 100 * bar;
constexpr double accumulator_pressure = 2 * bar; // of its spring, when full
constexpr double evacuation_time = 1;            // s
constexpr double vacuum_per_stroke = 0.7;
constexpr double accumulator_emptying = 0.4; // s for the pump

} // namespace

HydraulicUnit::HydraulicUnit(const HydraulicSettings& settings, std::size_t wheels, double relief,
                             const std::string& prefix, double step, SignalTable& table)
    : settings_(settings), relief_(relief), step_(step), armature_(settings.valve_lag, step),
      evacuation_(evacuation_time, step), foot_share_(1 / settings.boost),
      per_full_force_(1 / blend(settings.run_out, 1, foot_share_)),
      outputs_(table, prefix + "brakes.",
               {{"booster_vacuum", "1", "the share of its vacuum that the booster has left"},
                {"front_accumulator", "1", "how full the front circuit's accumulator is, 0 to 1"},
                {"rear_accumulator", "1", "how full the rear circuit's accumulator is, 0 to 1"}}) {
    for (std::size_t w = 0; w < wheels; ++w) {
        accumulator_size_[circuit_of(w)] += relief;
    }
}

/// Each stroke lets air into the booster, and only a running engine takes it out again.
double HydraulicUnit::boost(HydraulicState& state, double pedal, bool engine_running) const noexcept {
    if (engine_running) {
        evacuation_.follow(state.vacuum, 1);
    } else {
        state.vacuum *= 1 - vacuum_per_stroke * std::max(state.pedal - pedal, 0.0);
    }
    state.pedal = pedal;
    return blend(std::min(pedal, state.vacuum * settings_.run_out), pedal, foot_share_) * per_full_force_;
}

/// The pressure that an orifice passes in one step. Its flow goes with the root of the drop across it.
double HydraulicUnit::flow(double rate, double drop) const noexcept {
    return drop > 0 && rate > 0 ? std::min(step_ * rate * std::sqrt(drop * (1 / rated_drop)), drop) : 0;
}

void HydraulicUnit::update(HydraulicState& state, const BrakeValves& commands,
                           std::span<const double> supplies, std::span<double> pressures) const noexcept {
    const double pumping = as_number(commands.pump);
    for (std::size_t c = 0; c < brake_circuits; ++c) {
        const CircuitValves& valves = commands.circuits[c];
        double& pumped = state.pumped[c];
        pumped = std::min(pumped + step_ * settings_.pump_rate * pumping * valves.suction * valves.isolation,
                          relief_);
        // The line holds far less fluid than a caliper, so it empties that much faster.
        pumped -= flow((1 - valves.isolation) * 20 * settings_.release_rate, pumped);
        state.accumulator[c] = std::max(state.accumulator[c] - pumping * step_ / accumulator_emptying, 0.0);
    }
    for (std::size_t w = 0; w < pressures.size(); ++w) {
        WheelValves& valves = state.valves[w];
        armature_.follow(valves.inlet, commands.wheels[w].inlet);
        armature_.follow(valves.outlet, commands.wheels[w].outlet);
        const std::size_t c = circuit_of(w);
        if (commands.circuits[c].isolation > 0) {
            state.pumped[c] =
                std::max({state.pumped[c], supplies[w], pressures[w]}); // the closed valve traps it
        }
        const double line = std::max(supplies[w], state.pumped[c]);
        double& pressure = pressures[w];
        pressure += flow((1 - valves.inlet) * settings_.build_rate, line - pressure);
        // A check valve beside the inlet lets the driver release a wheel that is being held.
        pressure -= flow(settings_.release_rate, pressure - line);
        double& fill = state.accumulator[c];
        if (const double released =
                flow(valves.outlet * settings_.release_rate, pressure - fill * accumulator_pressure);
            released > 0) {
            const double taken = std::min(released, (1 - fill) * accumulator_size_[c]);
            pressure -= taken;
            fill += taken / accumulator_size_[c];
        }
    }
}

} // namespace driveloop
