#pragma once

#include "rt_core/motion/limiter.h"
#include "rt_core/motion/predictive.h"
#include "rt_core/motion/vibration.h"
#include "rt_core/motion/washout.h"

#include <cstdint>

namespace driveloop {

enum class CueingKind : std::uint8_t { classical, predictive };

struct MotionSettings {
    GeometrySettings geometry = reference_hexapod();
    CueingKind kind = CueingKind::classical;
    Pose gains{0.4, 0.4, 0.4, 0.5, 0.5, 0.5}; ///< the share of the vehicle's motion that is cued
    WashoutSettings washout;
    PredictiveSettings predictive;
    VibrationSettings vibration;
};

/// Live changes, each from −1 to 1: the six axes' gains, then those named below.
using Trims = std::array<double, 10>;
namespace trim {
inline constexpr std::size_t gain = 6;
inline constexpr std::size_t vibration = 7;
inline constexpr std::size_t washout = 8;
inline constexpr std::size_t tilt = 9;
} // namespace trim

struct CueingState {
    Vec3 head_force; ///< m/s², as last given
    /// As they have taken effect. Once they have arrived, `settled_trims` has their values.
    std::array<Smoother, std::tuple_size_v<Trims>> trims{};
    std::optional<Trims> settled_trims;
    Pose gains{};
    WashoutScales scales;
    WashoutState washout;
    VibrationState vibration;
    PredictiveState predictive;
};

struct MotionState {
    CueingState cueing;
    LimiterState limiter;
};

/// The specific force less the 1 g that the seat bears anyway, then the angular rates, each times its gain.
/// What an impact adds beyond any platform's reach is cut off first.
Pose cue_of(const Ride& ride, const Pose& gains) noexcept;

/// The whole chain from the vehicle's ride to a pose that the platform can follow. Only the constructor
/// allocates.
class MotionCueing {
public:
    MotionCueing(const MotionSettings& settings, double step);

    /// At neutral, and used to `ride` already.
    [[nodiscard]] MotionState initial_state(const Ride& ride = {}, const Trims& trims = {}) const noexcept;
    /// The pose is then in `state.limiter`. `engagement` scales it: at 0 the platform goes to neutral. A ride
    /// that is not finite is taken as standing still.
    void update(MotionState& state, const Ride& ride, const Trims& trims = {},
                double engagement = 1) const noexcept;

    [[nodiscard]] const MotionSettings& settings() const noexcept { return settings_; }
    [[nodiscard]] const Limiter& limiter() const noexcept { return limiter_; }

private:
    void follow_trims(CueingState& state, const Trims& trims) const noexcept;
    void apply_trims(CueingState& state) const noexcept;

    MotionSettings settings_;
    double step_;
    Limiter limiter_;
    Pose moves_{}; ///< 1 for an axis that has travel, and else 0
    Washout washout_;
    Vibration vibration_;
    std::optional<PredictiveCueing> predictive_;
};

} // namespace driveloop
