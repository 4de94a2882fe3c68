#include "rt_core/motion/platform.h"

namespace driveloop {

Platform::Platform(const PlatformSettings& settings, double step, SignalTable& table)
    : washout_(settings.washout, step), limits_(settings.limits), step_(step), first_output_(table.size()) {
    constexpr std::array senses{"forward", "left", "up", "right side down", "nose down", "left"};
    for (std::size_t i = 0; i < limits_.size(); ++i) {
        table.add_output({.name = std::string("motion.") + pose_names[i],
                          .unit = i < 3 ? "m" : "rad",
                          .meaning = std::string("platform pose from neutral, ") + senses[i] + " positive",
                          .max_rate = limits_[i].speed});
    }
}

void Platform::update(PlatformState& state, const Vec3& specific_force, const Vec3& angular_velocity,
                      double engagement) const noexcept {
    const Pose pose = washout_.update(state.washout, specific_force, angular_velocity);
    for (std::size_t i = 0; i < pose.size(); ++i) {
        follow_within_limits(state.axes[i], engagement * pose[i], limits_[i], step_);
    }
}

bool Platform::at_neutral(const PlatformState& state) noexcept {
    return std::ranges::all_of(state.axes, [](const AxisState& axis) { return axis.position == 0; });
}

void Platform::publish(const PlatformState& state, std::span<double> signals) const noexcept {
    for (std::size_t i = 0; i < state.axes.size(); ++i) {
        signals[first_output_ + i] = state.axes[i].position;
    }
}

} // namespace driveloop
