#include "rt_core/driveline/engine.h"

namespace driveloop {
namespace {

// As shares of the idle speed.
constexpr double stalling_speed = 0.4;
constexpr double firing_speed = 0.45;
constexpr double starter_free_speed = 0.9;

constexpr double engine_brake_lag = 0.15; // s

} // namespace

Engine::Engine(const EngineSettings& settings, double step, SignalTable& table)
    : settings_(settings), step_(step), response_(settings.response_lag, step),
      brake_response_(settings.electric() ? settings.response_lag : engine_brake_lag, step),
      idle_limit_(torque(settings.curves.idle_speed, 1)),
      outputs_(
          table, "engine.",
          {{"speed", "rad/s", "speed of the crankshaft, or of the motor"},
           {"torque", "N·m", "net torque at that shaft"},
           {"demand", "N·m", "the torque that the driver asks for, before any assist reduces it"},
           {"brake_torque", "N·m", "braking by the engine brake, or by regeneration for the brake pedal"},
           {"running", "1", "0 when stalled or switched off", whole_number},
           {"cylinders", "1", "how many it has; constant, and 0 for a motor", whole_number}}) {
    if (settings.electric()) {
        consumption_outputs_ = {table,
                                "battery.",
                                {{"power", "W", "drawn by the motor; negative while regenerating"},
                                 {"energy_used", "J", "drawn since the start, less what was regenerated"}}};
        return;
    }
    consumption_outputs_ = {
        table,
        "engine.",
        {{"fuel_rate", "kg/s", "fuel flow"}, {"fuel_used", "kg", "fuel burnt since the start"}}};
    // The table's own slope below idle is the controller's proportional part. This integral damps it well.
    const double slope = idle_limit_ / settings.curves.idle_speed;
    idle_gain_ = step * std::min(square(slope) / settings.inertia, 5 * slope);
}

void Engine::update(EngineState& state, double speed, const EngineCommands& commands) const noexcept {
    response_.follow(state.throttle, commands.throttle);
    if (settings_.electric()) {
        run_motor(state, speed, commands);
    } else {
        run_combustion(state, speed, commands);
    }
    state.consumed += step_ * state.consumption;
}

/// An assist can close the throttle, but cannot brake the engine further or stop it idling.
void Engine::limit_torque(EngineState& state, double speed, double limit) const noexcept {
    state.torque = state.demand;
    if (limit < state.demand) {
        state.torque = std::min(state.demand, std::max(limit, torque(speed, 0) + state.idle_torque));
    }
}

void Engine::run_combustion(EngineState& state, double speed, const EngineCommands& commands) const noexcept {
    const double idle = settings_.curves.idle_speed;
    const double motoring = settings_.curves.motoring(speed);
    const bool turning = speed > idle * (state.running ? stalling_speed : firing_speed);
    state.running = !commands.ignition_off && (turning || !settings_.can_stall);
    if (!state.running) {
        const double cranking = clamp01(1 - speed / (starter_free_speed * idle));
        state = {.running = false,
                 .torque = commands.starter ? settings_.starter_torque * cranking : 0,
                 .friction = -motoring,
                 .consumed = state.consumed};
        return;
    }

    state.friction = 0;
    state.idle_torque = std::clamp(state.idle_torque + idle_gain_ * (idle - speed), 0.0, idle_limit_);
    state.demand = torque(speed, state.throttle);
    if (state.idle_torque > 0) {
        state.demand = std::min(state.demand + state.idle_torque, torque(speed, 1));
    }
    limit_torque(state, speed, commands.torque_limit);
    state.torque -= commands.drag_relief * std::min(state.torque, 0.0);
    // Fuel flow is a straight line in torque that starts from the motoring torque (Willans' line).
    state.consumption = settings_.fuel_use * std::max(state.torque - motoring, 0.0) * std::max(speed, 0.0);

    // The brake works only with the fuel off, and lets go near idle so that it cannot stall the engine.
    double braking = 0;
    if (commands.brake > 0 && commands.throttle < 0.02 && !commands.brake_cut) {
        braking = nearest_notch(commands.brake, settings_.brake_stages) * settings_.brake(speed) *
                  clamp01(5 * (speed / idle - 1.3));
    }
    brake_response_.follow(state.braking, braking);
    state.torque -= state.braking;
}

void Engine::run_motor(EngineState& state, double speed, const EngineCommands& commands) const noexcept {
    state.running = !commands.ignition_off;
    state.demand = state.running ? torque(speed, state.throttle) : 0;
    limit_torque(state, speed, commands.torque_limit);
    if (commands.brake_cut) {
        state.torque = std::max(state.torque, 0.0);
    }
    brake_response_.follow(state.braking, state.running && !commands.brake_cut ? commands.regeneration : 0);
    state.braking =
        std::min(state.braking, std::max(settings_.regeneration(speed) + std::min(state.torque, 0.0), 0.0));
    state.torque -= state.braking;
    const double power = state.torque * speed;
    state.consumption = power > 0 ? power / settings_.efficiency : power * settings_.efficiency;
}

void Engine::publish(const EngineState& state, double speed, std::span<double> signals) const noexcept {
    outputs_.write(signals, speed, state.torque, state.demand, state.braking, state.running,
                   settings_.cylinders);
    consumption_outputs_.write(signals, state.consumption, state.consumed);
}

} // namespace driveloop
