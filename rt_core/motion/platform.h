#pragma once

#include "rt_core/motion/axis_limiter.h"
#include "rt_core/motion/washout.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

inline constexpr std::array<const char*, 6> pose_names{"surge", "sway", "heave", "roll", "pitch", "yaw"};

struct PlatformSettings {
    WashoutSettings washout;
    /// The published single-axis figures of Moog's MB-E-6DOF/12/1000.
    std::array<AxisLimits, 6> limits{{{-0.241, 0.259, 0.5, 0.6 * standard_gravity},
                                      {-0.259, 0.259, 0.5, 0.6 * standard_gravity},
                                      {-0.178, 0.178, 0.3, 0.5 * standard_gravity},
                                      {-21 * degree, 21 * degree, 30 * degree, 500 * degree},
                                      {-22 * degree, 22 * degree, 30 * degree, 500 * degree},
                                      {-22 * degree, 22 * degree, 40 * degree, 400 * degree}}};
};

struct PlatformState {
    WashoutState washout;
    std::array<AxisState, 6> axes{};
};

/// Turns the body's motion into a pose that the motion platform can follow.
class Platform {
public:
    Platform(const PlatformSettings& settings, double step, SignalTable& table);

    [[nodiscard]] PlatformState initial_state(const Vec3& specific_force) const noexcept {
        return {washout_.initial_state(specific_force)};
    }
    /// `engagement` scales the pose: at 0 the platform goes to neutral.
    void update(PlatformState& state, const Vec3& specific_force, const Vec3& angular_velocity,
                double engagement) const noexcept;
    [[nodiscard]] static bool at_neutral(const PlatformState& state) noexcept;
    void publish(const PlatformState& state, std::span<double> signals) const noexcept;

private:
    Washout washout_;
    std::array<AxisLimits, 6> limits_;
    double step_;
    SignalId first_output_;
};

} // namespace driveloop
