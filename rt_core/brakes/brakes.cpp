#include "rt_core/brakes/brakes.h"

namespace driveloop {
namespace {

std::vector<std::size_t> circuits(std::size_t wheels) {
    std::vector<std::size_t> circuits(wheels);
    for (std::size_t w = 0; w < wheels; ++w) {
        circuits[w] = circuit_of(w);
    }
    return circuits;
}

} // namespace

Brakes::Brakes(const BrakeSettings& settings, double step, SignalTable& table)
    : settings_(settings), demand_step_(step / std::max(settings.lag, step)),
      parking_step_(step / std::max(settings.parking_lag, step)),
      hydraulic_(settings.hydraulic, circuits(2 * settings.axles.size()), settings.pressure, step),
      outputs_(table, "brakes.", {{"demand_pressure", "Pa", "the pressure that the driver's pedal makes"}}) {
    for (std::size_t w = 0; w < 2 * settings.axles.size(); ++w) {
        wheel_outputs_.push_back({table,
                                  wheel_prefix(w),
                                  {{"brake_pressure", "Pa", "gauge pressure at the brake"},
                                   {"brake_torque", "N·m", "the most that the brake can hold at present"}}});
    }
}

BrakeState Brakes::steady_state(double pedal, double parking) const {
    const std::size_t wheels = wheel_outputs_.size();
    BrakeState state{.demand = pedal, .parking = parking, .supplies = std::vector<double>(wheels)};
    find_supplies(state);
    state.pressures = state.supplies;
    state.torques.resize(wheels);
    state.hydraulic.valves.resize(wheels);
    find_torques(state);
    return state;
}

void Brakes::find_supplies(BrakeState& state) const noexcept {
    for (std::size_t a = 0; a < settings_.axles.size(); ++a) {
        state.supplies[2 * a] = state.supplies[2 * a + 1] =
            settings_.pressure * settings_.axles[a].curve(state.demand);
    }
}

void Brakes::find_torques(BrakeState& state) const noexcept {
    const double per_pressure = 1 / settings_.pressure;
    for (std::size_t w = 0; w < state.torques.size(); ++w) {
        const AxleBrakeSettings& axle = settings_.axles[w / 2];
        // Both act on the same linings, so the harder one counts.
        state.torques[w] =
            std::max(axle.torque * state.pressures[w] * per_pressure, axle.parking_torque * state.parking);
    }
}

void Brakes::update(BrakeState& state, double pedal, double parking,
                    const BrakeValves& valves) const noexcept {
    state.demand = move_towards(state.demand, pedal, demand_step_);
    state.parking = move_towards(state.parking, parking, parking_step_);
    find_supplies(state);
    hydraulic_.update(state.hydraulic, valves, state.supplies, state.pressures);
    find_torques(state);
}

void Brakes::publish(const BrakeState& state, std::span<double> signals) const noexcept {
    outputs_.write(signals, state.demand * settings_.pressure);
    for (std::size_t w = 0; w < wheel_outputs_.size(); ++w) {
        wheel_outputs_[w].write(signals, state.pressures[w], state.torques[w]);
    }
}

} // namespace driveloop
