#include "rt_core/driveline/engine.h"

namespace driveloop {

Engine::Engine(const EngineSettings& settings, double step, SignalTable& table)
    : settings_(settings), table_(complete_engine_table(settings.curves)),
      response_(settings.response_lag, step), idle_limit_(table_(settings.curves.idle_speed, 1)),
      outputs_(table, "engine.",
               {{"speed", "rad/s", "crankshaft speed"},
                {"torque", "N·m", "net torque at the crankshaft"},
                {"demand", "N·m", "the torque that the driver asks for, before any assist reduces it"}}) {
    // The table's own slope below idle is the controller's proportional part. This integral damps it well.
    const double slope = idle_limit_ / settings.curves.idle_speed;
    idle_gain_ = step * std::min(square(slope) / settings.inertia, 5 * slope);
}

void Engine::update(EngineState& state, double speed, double throttle, double torque_limit) const noexcept {
    response_.follow(state.throttle, throttle);
    state.idle_torque =
        std::clamp(state.idle_torque + idle_gain_ * (settings_.curves.idle_speed - speed), 0.0, idle_limit_);
    state.demand = table_(speed, state.throttle);
    if (state.idle_torque > 0) {
        state.demand = std::min(state.demand + state.idle_torque, table_(speed, 1));
    }
    state.torque = state.demand;
    if (torque_limit < state.demand) {
        // An assist can close the throttle, but cannot brake the engine further or stop it idling.
        state.torque = std::min(state.demand, std::max(torque_limit, table_(speed, 0) + state.idle_torque));
    }
}

} // namespace driveloop
