#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/math/vec3.h"

#include <array>

namespace driveloop {

/// Surge, sway and heave in m, then roll, pitch and yaw in rad: ISO axes, from the platform's neutral.
using Pose = std::array<double, 6>;

/// Frequencies are in rad/s, and every second-order filter is critically damped.
struct WashoutSettings {
    double force_gain = 0.4;
    double rate_gain = 0.5;
    Vec3 translation_frequency{2.5, 4, 4};
    double surge_tilt_frequency = 5;
    double sway_tilt_frequency = 8;
    double rotation_frequency = 1;
    double tilt_rate = 3 * degree; ///< rad/s, below what the inner ear notices
};

struct WashoutState {
    /// A critically damped second-order low-pass.
    struct Smoother {
        double value = 0;
        double rate = 0;
    };

    std::array<double, 3> sustained{}; ///< m/s² that the translations no longer follow
    std::array<Smoother, 3> translation{};
    std::array<Smoother, 2> tilt_force{}; ///< m/s²
    std::array<double, 2> tilt{};         ///< rad of roll and pitch
    std::array<double, 2> rotation{};     ///< rad of roll and pitch
    Smoother yaw;
};

/// Classical washout: onsets become translations and rotations that drift back, and lasting forces become
/// tilt.
class Washout {
public:
    Washout(const WashoutSettings& settings, double step) : settings_(settings), step_(step) {}

    /// At neutral, and used to `specific_force` already.
    [[nodiscard]] WashoutState initial_state(const Vec3& specific_force) const noexcept;
    /// Takes m/s² and rad/s in the vehicle's body frame.
    Pose update(WashoutState& state, const Vec3& specific_force, const Vec3& angular_velocity) const noexcept;

private:
    [[nodiscard]] Vec3 scaled(const Vec3& specific_force) const noexcept;
    void smooth(WashoutState::Smoother& filter, double input, double frequency) const noexcept;

    WashoutSettings settings_;
    double step_;
};

} // namespace driveloop
