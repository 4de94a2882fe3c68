#include "rt_core/scenario/steering_robot.h"

namespace driveloop {
namespace {

double wave_length(const SteerProfile& profile) noexcept {
    return profile.shape == SteerShape::sine_with_dwell ? 1 / profile.frequency + profile.dwell
                                                        : profile.duration;
}

/// The periods that a wave has gone through.
double periods(const SteerProfile& profile, double time) noexcept {
    if (profile.shape == SteerShape::sweep) {
        return time * blend(profile.frequency, profile.end_frequency, time / (2 * profile.duration));
    }
    if (profile.shape == SteerShape::sine_with_dwell) {
        time -= std::clamp(time - 0.75 / profile.frequency, 0.0, profile.dwell);
    }
    return time * profile.frequency;
}

} // namespace

void SteeringRobot::begin(const SteerProfile& profile, double rim, double time) noexcept {
    profile_ = profile;
    centre_ = rim_ = rim;
    began_ = time_ = time;
    done_ = false;
}

double SteeringRobot::steer(double time) noexcept {
    const bool wave = profile_.shape != SteerShape::step && profile_.shape != SteerShape::ramp;
    const bool swinging = wave && time - began_ < wave_length(profile_);
    double wanted = wave ? centre_ : profile_.angle;
    if (swinging) {
        wanted += profile_.angle * math::sin_cos(2 * math::pi * periods(profile_, time - began_)).sin;
    }
    rim_ = move_towards(rim_, wanted, profile_.rate * (time - time_));
    time_ = time;
    done_ = !swinging && rim_ == wanted;
    return rim_;
}

} // namespace driveloop
