#include "rt_core/control/safety_latch.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

constexpr double fade_time = 2;            // s for the platform to go to neutral, or come back from it
constexpr double rim_fade_share = 0.25;    // of that time, for the rim's torque
constexpr double pedal_time = 0.3;         // s for a pedal's whole travel
constexpr double stopping_pedal = 0.25;    // a vehicle that nobody drives is braked gently
constexpr double arming_throttle = 0.05;   // the most at which arming is accepted
constexpr double greatest_rim_slew = 2000; // N·m/s

} // namespace

SafetyLatch::SafetyLatch(const DriverSignals& driver, double step, SignalTable& table)
    : driver_(driver), step_(step),
      trip_(table.add_input({"safety.trip", "1",
                             "code of a fault that a device or link reports now; 0 for none", whole_number, 0,
                             static_cast<double>(last_fault)})),
      arm_(add_switch(table, "safety.arm", "going from 0 to 1 with the throttle released clears a fault")),
      outputs_(
          table, "",
          {{"safety.fault", "1", "code of the latched fault; 0 while driving", whole_number},
           {"safety.at_rest", "1", "1 once a fault has brought throttle, rim torque and platform to rest",
            whole_number},
           {.name = "steering.torque",
            .unit = "N·m",
            .meaning = "the road's torque on the rim after power assistance, left positive; 0 during a fault",
            .max_rate = greatest_rim_slew}}) {}

void SafetyLatch::trip(SafetyState& state, Fault fault) noexcept {
    if (fault == Fault::non_finite_state || (fault != Fault::none && !is_failure(state.fault))) {
        state.fault = fault;
    }
}

void SafetyLatch::update_latch(SafetyState& state, std::span<const double> signals) const noexcept {
    const auto reported = static_cast<Fault>(signals[trip_]);
    const bool arm = signals[arm_] != 0;
    // A state that is not finite cannot be driven on.
    if (arm && !state.arm_was_held && reported == Fault::none &&
        signals[driver_.throttle] < arming_throttle && state.fault != Fault::non_finite_state) {
        state.fault = Fault::none;
    }
    state.arm_was_held = arm;
    trip(state, reported);
    state.authority = move_towards(state.authority, as_number(state.fault == Fault::none), step_ / fade_time);
}

void SafetyLatch::apply_inputs(SafetyState& state, const SignalTable& table, std::span<const double> inputs,
                               std::span<double> signals, bool start) const noexcept {
    const DriverInputs before = driver_.read(signals);
    for (const SignalId id : table.inputs()) {
        if (inputs[id] != signals[id] && std::isfinite(inputs[id])) [[unlikely]] {
            const SignalInfo& signal = table[id];
            const double value = std::clamp(inputs[id], signal.low, signal.high);
            signals[id] = signal.whole ? static_cast<int>(value + std::copysign(0.5, value)) : value;
        }
    }
    update_latch(state, signals);
    if (state.fault != Fault::none) {
        const double pedal_step = start ? 1 : step_ / pedal_time;
        state.authority = start ? 0 : state.authority;
        signals[driver_.throttle] = move_towards(before.throttle, 0, pedal_step);
        signals[driver_.brake] =
            move_towards(before.brake, std::max(before.brake, stopping_pedal), pedal_step);
        signals[driver_.steering] = before.steering;
        signals[driver_.starter] = 0;
    } else if (state.authority < 1) {
        // The rim may have been turned meanwhile: the road wheels catch it up, and do not jump.
        const double catching_up = std::min(step_ / (0.1 * (1 - state.authority)), 1.0);
        signals[driver_.steering] = blend(before.steering, signals[driver_.steering], catching_up);
    }
}

double SafetyLatch::engagement(const SafetyState& state) noexcept {
    return smooth_step(state.authority);
}

void SafetyLatch::pass_rim_torque(SafetyState& state) const noexcept {
    const double share = smooth_step(1 - (1 - state.authority) / rim_fade_share);
    state.rim_torque = move_towards(state.rim_torque, share * state.road_torque, step_ * greatest_rim_slew);
}

void SafetyLatch::publish(const SafetyState& state, bool platform_at_neutral,
                          std::span<double> signals) const noexcept {
    outputs_.write(signals, state.fault, state.authority == 0 && platform_at_neutral, state.rim_torque);
}

} // namespace driveloop
