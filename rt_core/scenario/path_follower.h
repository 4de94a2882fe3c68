#pragma once

#include "rt_core/scenario/path.h"
#include "rt_core/world/simulation.h"

namespace driveloop {

/// A driver's hands: they keep the centre of gravity on a path, forwards or in reverse. The driver knows the
/// vehicle's wheelbase, steering ratio and understeer, and corrects the rest by eye.
class PathFollower {
public:
    explicit PathFollower(const Simulation& simulation);

    /// The path runs in the direction of travel, and must outlive its use. With `from_here` it is laid out
    /// from where the vehicle now is, with x the way that it is to travel; otherwise it is in the world
    /// frame.
    void begin(const GroundPath& path, bool from_here, bool reverse,
               std::span<const double> signals) noexcept;
    /// Call it once a tick. It gives the rim's angle.
    double steer(std::span<const double> signals) noexcept;

    [[nodiscard]] double distance() const noexcept { return distance_; } ///< m along the path
    [[nodiscard]] double error() const noexcept { return error_; }       ///< m to the left of it
    /// m to its end; unlimited if it has none.
    [[nodiscard]] double remaining() const noexcept;

private:
    [[nodiscard]] GroundPose travelling_pose(std::span<const double> signals) const noexcept;
    [[nodiscard]] double mean_curvature(double centre, double reach) const noexcept;

    const Model* model_;
    SignalId x_, y_, yaw_, speed_, yaw_rate_, lock_;
    const GroundPath* path_ = nullptr;
    GroundPose frame_;
    double direction_ = 1;
    double distance_ = 0;
    double error_ = 0;
    double trim_ = 0; ///< 1/m of curvature, learnt from a lasting error
    double rim_ = 0;  ///< rad
};

} // namespace driveloop
