#pragma once

#include "rt_core/math/vec3.h"
#include "rt_core/motion/axis_limiter.h"
#include "rt_core/motion/pose.h"
#include "rt_core/motion/smoother.h"

namespace driveloop {

/// Frequencies are in rad/s, and every second-order filter is critically damped.
struct WashoutSettings {
    Pose frequencies{2.5, 4, 4, 1, 1, 1}; ///< of each axis's high-pass
    double surge_tilt_frequency = 5;
    double sway_tilt_frequency = 8;
    double tilt_share = 1;                  ///< of a lasting force that tilt gives
    double tilt_rate = 3 * degree;          ///< rad/s, below what the inner ear notices
    double tilt_acceleration = 20 * degree; ///< rad/s²
};

/// Live factors on the frequencies.
struct WashoutScales {
    double high_pass = 1;
    double tilt = 1;
};

struct WashoutState {
    Pose sustained{}; ///< the part of each cue that is no longer followed
    Pose position{};  ///< without the tilt
    std::array<double, 3> speed{};
    std::array<Smoother, 2> tilt_force{}; ///< m/s²
    std::array<AxisState, 2> tilt{};      ///< of roll and pitch
    Vec3 turn;                            ///< rad, with the tilt
    Vec3 turn_rate;
};

/// Classical washout: onsets become translations and rotations that drift back, and lasting forces become
/// tilt. A cue is the specific force to give, less 1 g upwards, in m/s², then the angular rates in rad/s.
class Washout {
public:
    /// `head` is in m from the platform's centre.
    Washout(const WashoutSettings& settings, const Vec3& head, double step)
        : settings_(settings), head_(head), step_(step), per_step_(1 / step) {}

    /// At neutral, and used to the forces of `cue` already.
    [[nodiscard]] static WashoutState initial_state(const Pose& cue) noexcept {
        return {.sustained = {cue[0], cue[1], cue[2], 0, 0, 0}};
    }
    Pose update(WashoutState& state, const Pose& cue, const WashoutScales& scales = {}) const noexcept;

private:
    [[nodiscard]] double stable(double frequency) const noexcept {
        return std::min(frequency, per_step_ / 2);
    }
    Vec3 rotate(WashoutState& state, const Pose& cue, const WashoutScales& scales) const noexcept;

    WashoutSettings settings_;
    Vec3 head_;
    double step_;
    double per_step_;
};

} // namespace driveloop
