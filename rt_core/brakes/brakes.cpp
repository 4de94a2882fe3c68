#include "rt_core/brakes/brakes.h"

namespace driveloop {
namespace {

constexpr double load_sensing_lag = 4; // s
constexpr double draught_speed = 12;   // m/s at which the airflow has doubled a brake's cooling

} // namespace

Brakes::Brakes(const BrakeSettings& settings, const WheelGroup& group, double step, SignalTable& table)
    : settings_(settings), step_(step), demand_step_(step / std::max(settings.lag, step)),
      parking_step_(step / std::max(settings.parking_lag, step)), linkage_(load_sensing_lag, step),
      outputs_(
          table, group.prefix + "brakes.",
          {{"demand_pressure", "Pa", "the pressure that the driver's pedal sends towards the first axle"},
           {"parking", "1", "how far the parking or spring brakes are on, 0 to 1"}}) {
    const std::size_t wheels = 2 * settings.axles.size();
    if (settings.air) {
        air_.emplace(*settings.air, group.prefix, step, table);
    } else {
        hydraulic_.emplace(settings.hydraulic, wheels, settings.pressure, group.prefix, step, table);
    }
    for (std::size_t w = 0; w < wheels; ++w) {
        gains_.push_back(brake_gain(settings, w / 2));
        wheel_outputs_.push_back(
            {table,
             wheel_prefix(group.first + w),
             {{"brake_pressure", "Pa", "gauge pressure at the brake"},
              {"brake_torque", "N·m", "the most that the brake can hold at present"},
              {"brake_temperature", "K", "of the disc or drum"},
              {"brake_fade", "1", "the share of its cold torque that the brake has lost to heat"}}});
    }
}

BrakeState Brakes::steady_state(const BrakeInputs& inputs, std::vector<double> axle_loads) const {
    const std::size_t wheels = gains_.size();
    BrakeState state{.demand = inputs.pedal,
                     .parking = inputs.parking,
                     .loads = std::move(axle_loads),
                     .supplies = std::vector<double>(wheels),
                     .wheels = std::vector<WheelBrake>(wheels),
                     .hydraulic = {.pedal = inputs.pedal, .valves = std::vector<WheelValves>(wheels)}};
    if (air_) {
        state.air = air_->steady_state(inputs.pedal, inputs.parking);
    }
    find_supplies(state, hydraulic_ ? hydraulic_->boost(state.hydraulic, inputs.pedal, true) : inputs.pedal);
    state.pressures = state.supplies;
    find_torques(state);
    return state;
}

void Brakes::find_supplies(BrakeState& state, double applied) const noexcept {
    for (std::size_t a = 0; a < settings_.axles.size(); ++a) {
        const AxleBrakeSettings& axle = settings_.axles[a];
        double supply = settings_.pressure * axle.curve(applied);
        if (axle.load_sensing && supply > settings_.threshold) {
            supply = blend(settings_.threshold, supply, (*axle.load_sensing)(state.loads[a]));
        }
        state.supplies[2 * a] = state.supplies[2 * a + 1] = supply;
    }
}

void Brakes::find_torques(BrakeState& state) const noexcept {
    for (std::size_t w = 0; w < state.wheels.size(); ++w) {
        const AxleBrakeSettings& axle = settings_.axles[w / 2];
        WheelBrake& brake = state.wheels[w];
        brake.pushing = move_towards(state.pressures[w], brake.pushing, settings_.hysteresis / 2);
        const double service = gains_[w] * (brake.pushing - settings_.threshold);
        // Both act on the same linings, so the harder one counts.
        brake.torque = brake.fade * std::max(service, axle.parking_torque * state.parking);
    }
}

void Brakes::update(BrakeState& state, const BrakeInputs& inputs, const BrakeValves& valves) const noexcept {
    state.demand = move_towards(state.demand, inputs.pedal, demand_step_);
    std::ranges::copy(inputs.measured, state.pressures.begin());
    const std::span modelled = std::span(state.pressures).first(inputs.measured.empty() ? gains_.size() : 0);
    if (air_) {
        find_supplies(state, air_->signal(state.air, state.demand));
        air_->update(state.air, valves, inputs.engine_speed, state.supplies, modelled);
        state.parking = air_->update_springs(state.air, inputs.parking);
    } else if (hydraulic_) {
        find_supplies(state, hydraulic_->boost(state.hydraulic, state.demand, inputs.engine_running));
        hydraulic_->update(state.hydraulic, valves, state.supplies, modelled);
        state.parking = move_towards(state.parking, inputs.parking, parking_step_);
    }
    find_torques(state);
}

void Brakes::absorb(BrakeState& state, std::size_t wheel, double heat, double speed) const noexcept {
    const HeatSettings& settings = settings_.axles[wheel / 2].heat;
    WheelBrake& brake = state.wheels[wheel];
    warm(brake.temperature, settings, heat, 1 + speed * (1 / draught_speed), step_);
    brake.fade = brake.temperature > settings.fade.x().front() ? settings.fade(brake.temperature)
                                                               : settings.fade.y().front();
}

void Brakes::publish(const BrakeState& state, std::span<double> signals) const noexcept {
    outputs_.write(signals, state.supplies.front(), state.parking);
    if (air_) {
        air_->publish(state.air, signals);
    } else if (hydraulic_) {
        hydraulic_->publish(state.hydraulic, signals);
    }
    for (std::size_t w = 0; w < wheel_outputs_.size(); ++w) {
        const WheelBrake& brake = state.wheels[w];
        wheel_outputs_[w].write(signals, state.pressures[w], brake.torque, brake.temperature, 1 - brake.fade);
    }
}

} // namespace driveloop
