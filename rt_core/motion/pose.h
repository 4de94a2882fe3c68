#pragma once

#include "rt_core/multibody/step_equations.h"

namespace driveloop {

/// Surge, sway and heave in m, then roll, pitch and yaw in rad: ISO axes, from the platform's neutral. The
/// angles are applied in the order yaw, pitch, roll.
using Pose = Vec6;

inline constexpr std::array<const char*, 6> pose_names{"surge", "sway", "heave", "roll", "pitch", "yaw"};

/// Places in a pose.
namespace pose_axis {
inline constexpr std::size_t surge = 0;
inline constexpr std::size_t sway = 1;
inline constexpr std::size_t heave = 2;
inline constexpr std::size_t roll = 3;
inline constexpr std::size_t pitch = 4;
inline constexpr std::size_t yaw = 5;
} // namespace pose_axis

constexpr Pose scaled(double share, Pose pose) noexcept {
    for (double& axis : pose) {
        axis *= share;
    }
    return pose;
}

/// `from` + `share` × `way`
constexpr Pose moved(Pose from, double share, const Pose& way) noexcept {
    for (std::size_t i = 0; i < from.size(); ++i) {
        from[i] += share * way[i];
    }
    return from;
}

} // namespace driveloop
