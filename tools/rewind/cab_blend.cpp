#include "tools/rewind/cab_blend.h"

#include "rt_core/math/float_mode.h"
#include "rt_core/motion/cueing.h"

#include <algorithm>

namespace driveloop {

CabBlend::CabBlend(const Simulation& simulation)
    : simulation_(&simulation), model_(&simulation.model()), trip_(model_->table.id("safety.trip")),
      arm_(model_->table.id("safety.arm")), fault_(model_->table.id("safety.fault")),
      at_rest_(model_->table.id("safety.at_rest")), torque_(model_->table.id("steering.torque")),
      latch_signals_(model_->table.size()) {
    for (const SignalId id : model_->table.inputs()) {
        if (const SignalInfo& signal = model_->table[id];
            signal.name.starts_with("driver.") && !signal.whole) {
            controls_.push_back({id});
        }
    }
}

void CabBlend::freeze() noexcept {
    const State& state = simulation_->state();
    if (!parted_) {
        parted_ = true;
        platform_ = state.platform;
        rim_torque_ = state.safety.rim_torque;
    }
    latch_ = state.safety;
    frozen_torque_ = state.safety.rim_torque;
    // The force stays, so that the washout gives no cue for its going.
    ride_ = ride_of(*model_, state);
    ride_.angular_velocity = {};
}

void CabBlend::give_cues(double engagement, double rim_torque, std::span<double> shown) noexcept {
    const FloatMode mode;
    const double share = smooth_step(share_);
    model_->platform.update(platform_, ride_, shown, share * engagement);
    model_->platform.publish(platform_, shown);
    rim_torque_ =
        move_towards(rim_torque_, share * rim_torque, model_->step * model_->table[torque_].max_rate);
    shown[torque_] = rim_torque_;
    shown[at_rest_] = as_number(engagement == 0 && rim_torque_ == 0 && Platform::at_neutral(platform_));
}

void CabBlend::hold(std::span<const double> asked, std::span<double> shown) noexcept {
    model_->safety.apply_inputs(latch_, model_->own_table, asked, latch_signals_, false);
    shown[fault_] = static_cast<double>(latch_.fault);
    share_ = move_towards(share_, 0, model_->step / fade_time);
    give_cues(SafetyLatch::engagement(latch_), frozen_torque_, shown);
    for (Control& control : controls_) {
        const double gap = simulation_->state().inputs[control.id] - asked[control.id];
        control.gap = std::isfinite(gap) ? gap : 0;
    }
}

void CabBlend::hand_over() noexcept {
    (*platform_).cueing = (*simulation_->state().platform).cueing;
    handed_over_ = 0;
    brings_latch_ = true;
}

void CabBlend::blend_inputs(std::span<double> inputs) noexcept {
    // It is the gap that fades, so whatever the trainee does acts at once, and with no gap nothing is
    // changed.
    handed_over_ = move_towards(handed_over_, 1, model_->step / hand_over_time);
    for (const Control& control : controls_) {
        if (control.gap != 0 && handed_over_ < 1) {
            inputs[control.id] += (1 - smooth_step(handed_over_)) * control.gap;
        }
    }

    // Going back clears no fault, and brings back none that the trainee has cleared since.
    const SafetyState& own = simulation_->state().safety;
    brings_latch_ = brings_latch_ && inputs[trip_] == 0 && own.fault != latch_.fault;
    if (brings_latch_ && latch_.fault != Fault::none) {
        inputs[trip_] = static_cast<double>(latch_.fault);
        brings_latch_ = false;
    } else if (brings_latch_) {
        inputs[arm_] = as_number(!own.arm_was_held);
        inputs[model_->driver.throttle] = 0;
        brings_latch_ = own.arm_was_held;
    }
}

void CabBlend::blend_outputs(std::span<double> shown) noexcept {
    if (parted_) {
        const State& state = simulation_->state();
        share_ = move_towards(share_, 1, model_->step / fade_time);
        ride_ = ride_of(*model_, state);
        give_cues(SafetyLatch::engagement(state.safety), state.safety.rim_torque, shown);
    }
}

} // namespace driveloop
