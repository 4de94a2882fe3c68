#pragma once

#include "rt_core/motion/geometry.h"

namespace driveloop {

struct LimiterState {
    Pose pose{};
    Pose speed{}; ///< over the last step
    Legs legs{};
    Legs leg_speeds{};
    bool limited = false; ///< whether a limit held the last step back
    Pose target{};        ///< of the step before

    /// Outside the working travel the pose is depth × the settled pose + stray × `offset`.
    bool on_path = false;
    AxisState depth;
    AxisState stray;
    Pose offset{}; ///< how far from the path it was found
};

/// Keeps every axis and every leg within its travel, speed and acceleration, whatever it is asked for. Speeds
/// and accelerations are the differences between its steps. Call one of follow(), hold() and park() for each
/// step, in any order. Only the constructor allocates, and any thread may use it with a state of its own.
class Limiter {
public:
    /// Takes a geometry that find_flaw() has passed, and the s between calls.
    Limiter(const GeometrySettings& geometry, double step);

    /// At rest, anywhere that the legs can reach. From outside the working travel it can only go to neutral
    /// or to the settled pose. A pose that cannot be reached is taken as settled.
    [[nodiscard]] LimiterState at_rest(const Pose& pose = {}) const noexcept;

    /// Follows the target exactly where the limits allow, and else as closely as they do. From below the
    /// working travel it first rises to neutral. A target that is not finite is the same as hold().
    void follow(LimiterState& state, const Pose& target) const noexcept;
    /// Brakes to a stop where it is.
    void hold(LimiterState& state) const noexcept;
    /// Goes to neutral, and from there straight down to the settled pose.
    void park(LimiterState& state) const noexcept;

    /// Each of these also means standing still.
    [[nodiscard]] static bool is_at_neutral(const LimiterState& state) noexcept {
        return state.pose == Pose{} && state.speed == Pose{};
    }
    [[nodiscard]] bool is_parked(const LimiterState& state) const noexcept {
        return state.pose == geometry_.settings().settled && state.speed == Pose{};
    }

    [[nodiscard]] const Geometry& geometry() const noexcept { return geometry_; }
    /// s: nothing nears an end of its travel faster than would take it there in this time.
    [[nodiscard]] double braking_time() const noexcept { return braking_time_; }

private:
    /// For the six axes or the six legs.
    struct Bounds {
        Pose low{};
        Pose high{};
        Pose speed{};
        Pose change{};    ///< of speed, in a step
        Pose bend{};      ///< the most acceleration that the curving of a leg's path may cause
        double ahead = 0; ///< s
    };
    struct Envelope {
        Bounds axes;
        Bounds legs;
    };

    void bound_bends();
    void set_envelopes();
    [[nodiscard]] AxisLimits limits_along(const Pose& from, const Pose& way) const noexcept;
    [[nodiscard]] Legs bends_at(const Pose& speed) const noexcept;
    [[nodiscard]] Pose wanted_pose(const LimiterState& state, const Pose& target) const noexcept;
    bool try_step(LimiterState& state, const Pose& pose, const Envelope& envelope) const noexcept;
    void step_within_limits(LimiterState& state, const Pose& wanted) const noexcept;
    [[nodiscard]] Pose nearest_allowed(const LimiterState& state, const LegSlopes& slopes,
                                       const Pose& braking, Pose speed) const noexcept;
    void take_step(LimiterState& state, const Pose& pose) const noexcept;
    void brake(LimiterState& state) const noexcept;
    void follow_path(LimiterState& state, std::optional<double> depth) const noexcept;

    Geometry geometry_;
    double step_;
    double per_step_;
    double braking_time_ = 0;
    std::array<Legs, 6> bends_{}; ///< by axis: see bound_bends()
    LegSlopes neutral_slopes_;
    Pose agility_{}; ///< the square of each axis's speed limit; 0 without travel
    Envelope limits_;
    Envelope aim_; ///< a little inside the limits
    AxisLimits path_limits_;
};

} // namespace driveloop
