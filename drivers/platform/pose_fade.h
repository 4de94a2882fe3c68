#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/motion/pose.h"

namespace driveloop {

/// Takes a moving platform over to another motion, with no step in its position or speed.
///
/// Its own motion coasts to a stop, as p + v τ (1 − exp(−t/τ)), while the other's share rises along a
/// quintic, whose first two derivatives are 0 at both ends.
class PoseFade {
public:
    PoseFade(double duration, double step)
        : stride_(step / duration), step_(step), coast_(coasting_time, step) {}

    void begin(const Pose& pose, const Pose& speed) noexcept {
        pose_ = pose;
        speed_ = speed;
        progress_ = 0;
    }
    void skip() noexcept { progress_ = 1; }
    [[nodiscard]] bool done() const noexcept { return progress_ >= 1; }

    /// One step on.
    Pose towards(const Pose& other) noexcept {
        progress_ = std::min(progress_ + stride_, 1.0);
        if (done()) {
            return other;
        }
        for (double& speed : speed_) {
            coast_.follow(speed, 0);
        }
        pose_ = moved(pose_, step_, speed_);
        const double t = progress_;
        return moved(pose_, t * t * t * (10 + t * (6 * t - 15)), moved(other, -1, pose_));
    }

private:
    static constexpr double coasting_time = 0.25; ///< s: τ

    double stride_;
    double step_;
    Lag coast_;
    Pose pose_{};
    Pose speed_{};
    double progress_ = 1;
};

} // namespace driveloop
