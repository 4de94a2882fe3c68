#pragma once

#include "rt_core/collision/bodies.h"
#include "rt_core/scenario/path.h"
#include "rt_core/signals/output_group.h"
#include "rt_core/terrain/ground.h"

namespace driveloop {

struct AnimationSettings {
    std::string name;
    GroundPath path;
    double start_time = 0;   ///< s for which it waits at the path's beginning
    double start_speed = 0;  ///< m/s, no more than `speed`
    double speed = 0;        ///< m/s, steady
    double end_speed = 0;    ///< m/s, no more than `speed`; it keeps this past the path's end
    double acceleration = 0; ///< m/s²
    double deceleration = 0; ///< m/s²
    BodySettings body{.kind = BodyKind::animated}; ///< its frame is on the path, square to the ground
};

/// A body that speeds up, runs steadily and slows along a path, whatever the forces. On a path too short to
/// reach its speed, it has no steady phase.
class PathAnimation {
public:
    PathAnimation(AnimationSettings settings, SignalTable& table);

    /// It is a function of the time alone, and so has no state.
    void publish(double time, const Ground& ground, std::span<double> signals) const noexcept;
    /// Puts its body where it is as a step begins.
    void place(double time, const Ground& ground, BodyState& body) const noexcept;

private:
    struct Phase {
        double time = 0; ///< s at which it begins
        double distance = 0;
        double speed = 0;
        double acceleration = 0;
    };

    /// Its distance and speed at a time, and the number of the phase that it is in.
    [[nodiscard]] std::pair<Phase, std::size_t> progress(double time) const noexcept;

    GroundPath path_;
    std::array<Phase, 5> phases_; ///< waiting, accelerating, steady, slowing, past the end
    OutputGroup<9> outputs_;
};

} // namespace driveloop
