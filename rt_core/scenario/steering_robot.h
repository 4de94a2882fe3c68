#pragma once

#include "rt_core/math/scalar.h"

#include <cstdint>

namespace driveloop {

enum class SteerShape : std::uint8_t { step, ramp, sine, sine_with_dwell, sweep };

struct SteerProfile {
    SteerShape shape = SteerShape::step;
    /// rad at the rim, left positive: where a step or ramp ends, or the first peak of a wave.
    double angle = 0;
    double rate = 1500 * degree; ///< rad/s that is never exceeded; a ramp's slope
    double frequency = 0.7;      ///< Hz; where a sweep begins
    double end_frequency = 0;    ///< Hz at which a sweep ends
    double dwell = 0.5;          ///< s at the second peak
    double duration = 0;         ///< s of a sine or a sweep
};

/// Turns the rim by a profile. Waves swing about the angle at which they began.
class SteeringRobot {
public:
    /// `rim` is the present angle, and `time` the present time in s.
    void begin(const SteerProfile& profile, double rim, double time) noexcept;
    /// The rim's angle at `time`, which never goes back.
    double steer(double time) noexcept;
    [[nodiscard]] bool done() const noexcept { return done_; }

private:
    SteerProfile profile_;
    double centre_ = 0;
    double began_ = 0;
    double rim_ = 0;
    double time_ = 0;
    bool done_ = true;
};

} // namespace driveloop
