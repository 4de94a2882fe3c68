#include "drivers/cockpit/force_feedback.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace driveloop {
namespace {

/// s. It smooths the encoder's steps. Any more lag would turn the damping of a light rim into a spring.
constexpr double rate_smoothing = 0.002;
/// s. After a hold-up of its own thread, the force goes on from where it was instead of jumping.
constexpr double longest_stride = 0.025;
/// Friction is a spring that slips, since a sign that flips with the rim's rate would buzz through the delay.
/// It is kept softer than the damping can hold steady, and it creeps, so that a free rim comes right to
/// centre.
constexpr double friction_stiffness = 6; // N·m/rad
constexpr double friction_creep = 0.3;   // s
constexpr double stop_cushion = 0.03;    // rad over which a stop's damping sets in
constexpr double restart_interval = 0.4 * Motor::play_time;

} // namespace

ForceFeedback::ForceFeedback(const ForceSettings& settings, MotorSettings motor)
    : settings_(settings), motor_(std::move(motor)) {}

void ForceFeedback::demand(double now, std::optional<RoadFeel> road) noexcept {
    if (road && std::isfinite(road->torque) && std::isfinite(road->speed) && road->lock > 0) {
        road_ = *road;
        demanded_at_ = now;
    } else {
        demanded_at_.reset(); // the last torque is kept, to fade from
    }
}

double ForceFeedback::next_update() const noexcept {
    // From the last call and not on a grid, so that a late call is never followed by a burst.
    return updated_at_ ? *updated_at_ + 1 / settings_.update_rate : -HUGE_VAL;
}

void ForceFeedback::follow_rim(double elapsed, double rim_angle) noexcept {
    if (elapsed > 0) {
        const double stretch =
            (rim_angle - rim_angle_) * friction_stiffness / std::max(settings_.friction, 1e-9);
        friction_strain_ =
            std::clamp(friction_strain_ * std::exp(-elapsed / friction_creep) + stretch, -1.0, 1.0);
        friction_strain_ = std::abs(friction_strain_) < 1e-3 && stretch == 0 ? 0 : friction_strain_;
        rim_rate_ =
            std::lerp(rim_rate_, (rim_angle - rim_angle_) / elapsed, elapsed / (elapsed + rate_smoothing));
    }
    rim_angle_ = rim_angle;
}

double ForceFeedback::wanted_torque(double now, double elapsed) noexcept {
    const bool live = demanded_at_ && now - *demanded_at_ <= settings_.stall_time;
    strength_ = std::clamp(strength_ + elapsed / (live ? settings_.ramp_in : -settings_.fade_out), 0.0, 1.0);

    // The road's part is clamped first, so that damping still acts on a rim that the road saturates.
    const double limit = std::min(settings_.max_torque, motor_.peak_torque);
    const double road = std::clamp(settings_.gain * road_.torque, -limit, limit);
    const double past_lock = std::max(std::abs(rim_angle_) - road_.lock, 0.0);
    const double damping = std::max(std::lerp(settings_.damping, settings_.damping_at_speed,
                                              std::min(road_.speed / settings_.damping_speed, 1.0)),
                                    settings_.stop_damping * std::min(past_lock / stop_cushion, 1.0));
    const double stop = std::copysign(settings_.stop_stiffness * past_lock, rim_angle_);
    const double drag = damping * rim_rate_ + settings_.friction * friction_strain_;
    const double wanted =
        strength_ * std::clamp(std::clamp(road - stop, -limit, limit) - drag, -limit, limit);
    const double stride = settings_.max_slew * elapsed;
    return std::clamp(wanted, torque_ - stride, torque_ + stride);
}

bool ForceFeedback::update(double now, double rim_angle, Motor& motor) {
    if (now < next_update()) {
        return true;
    }
    const double elapsed = now - updated_at_.value_or(now);
    updated_at_ = now;
    follow_rim(elapsed, rim_angle);
    const double wanted = wanted_torque(now, std::min(elapsed, longest_stride));

    if (!restarted_at_ || now - *restarted_at_ >= restart_interval) {
        restarted_at_ = now;
        return motor.restart();
    }
    if (wanted == torque_) {
        return true;
    }
    torque_ = wanted;
    return motor.set_level((motor_.positive_is_left ? torque_ : -torque_) / motor_.peak_torque);
}

} // namespace driveloop
