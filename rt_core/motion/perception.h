#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/math/vec3.h"
#include "rt_core/motion/pose.h"

namespace driveloop {

/// The least that is noticed of each specific force, in m/s², and of each angular rate, in rad/s.
inline constexpr Pose perception_thresholds{0.17, 0.17, 0.28, 3.0 * degree, 3.6 * degree, 2.6 * degree};

/// The inner ear, after Telban and Cardullo, scaled to a gain of 1 in the middle of its band:
///     otoliths  (10 s + 1) / (2 (5 s + 1) (0.016 s + 1))
///     canals    5.73 × 80 s² / ((5.73 s + 1) (80 s + 1))
/// Both get used to a lasting stimulus: the otoliths to half of it, and the canals to all.
namespace inner_ear {
inline constexpr Pose habit_times{5, 5, 5, 5.73, 5.73, 5.73}; ///< s
inline constexpr Pose habit_shares{0.5, 0.5, 0.5, 1, 1, 1};
inline constexpr double otolith_lag = 0.016; ///< s
inline constexpr double canal_adaptation = 80;
} // namespace inner_ear

struct PerceptionState {
    Pose habit{};
    Pose second{}; ///< the otoliths' lag and the canals' adaptation
};

class Perception {
public:
    explicit Perception(double step);

    /// Takes the specific force less 1 g upwards, then the angular rates. Gives them as felt, in thresholds.
    Pose feel(PerceptionState& state, const Pose& stimulus) const noexcept;

private:
    std::array<Lag, 6> habits_;
    Lag otolith_;
    Lag canal_;
};

/// What a head at `head` m from a platform's centre is given, in the form that Perception takes.
Pose stimulus_on_platform(const Pose& pose, const Pose& speed, const Pose& acceleration,
                          const Vec3& head) noexcept;

} // namespace driveloop
