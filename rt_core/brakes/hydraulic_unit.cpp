#include "rt_core/brakes/hydraulic_unit.h"

namespace driveloop {
namespace {

constexpr double rated_drop = 100 * bar;
constexpr double accumulator_pressure = 2 * bar; // of its spring, when full
constexpr double accumulator_emptying = 0.4;     // s for the pump

} // namespace

HydraulicUnit::HydraulicUnit(const HydraulicSettings& settings, std::vector<std::size_t> circuits,
                             double relief, double step)
    : settings_(settings), circuits_(std::move(circuits)), relief_(relief), step_(step),
      armature_(settings.valve_lag, step) {
    for (const std::size_t circuit : circuits_) {
        accumulator_size_[circuit] += relief;
    }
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
        const std::size_t c = circuits_[w];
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
