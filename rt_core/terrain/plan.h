#pragma once

#include "rt_core/math/scalar.h"

#include <vector>

// Places and areas as seen from above.
namespace driveloop {

/// m from the origin. What has no end is taken to end here, so that it can be turned without making NaN.
inline constexpr double world_reach = 1e9;

struct PlanPoint {
    double x = 0; ///< m
    double y = 0;
};

struct PlanPose {
    double x = 0; ///< m
    double y = 0;
    double heading = 0; ///< rad from x, left positive
};

/// A rectangle along the axes, edges included. It starts empty.
struct PlanBox {
    PlanPoint low{unlimited, unlimited};
    PlanPoint high{-unlimited, -unlimited};

    static constexpr PlanBox centred(double length, double width) noexcept {
        const PlanPoint half{std::min(length / 2, world_reach), std::min(width / 2, world_reach)};
        return {{-half.x, -half.y}, half};
    }
    [[nodiscard]] constexpr bool empty() const noexcept { return low.x > high.x; }
    [[nodiscard]] constexpr double length() const noexcept { return high.x - low.x; }
    [[nodiscard]] constexpr double width() const noexcept { return high.y - low.y; }
    [[nodiscard]] constexpr PlanPoint centre() const noexcept {
        return {(low.x + high.x) / 2, (low.y + high.y) / 2};
    }
    [[nodiscard]] constexpr bool contains(PlanPoint p, double margin = 0) const noexcept {
        return p.x + margin >= low.x && p.x - margin <= high.x && p.y + margin >= low.y &&
               p.y - margin <= high.y;
    }
    [[nodiscard]] constexpr bool meets(const PlanBox& other) const noexcept {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
               other.low.y <= high.y;
    }
    [[nodiscard]] constexpr PlanPoint nearest(PlanPoint p) const noexcept {
        return {std::min(high.x, std::max(low.x, p.x)), std::min(high.y, std::max(low.y, p.y))};
    }
    [[nodiscard]] constexpr double squared_distance(PlanPoint p) const noexcept {
        const PlanPoint inside = nearest(p);
        return square(p.x - inside.x) + square(p.y - inside.y);
    }
    [[nodiscard]] constexpr PlanBox widened(double margin) const noexcept {
        return {{low.x - margin, low.y - margin}, {high.x + margin, high.y + margin}};
    }
    constexpr void include(const PlanBox& other) noexcept {
        low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
        high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
    }
    constexpr void include(PlanPoint p) noexcept { include(PlanBox{p, p}); }
};

/// A frame that is moved and turned in the world's.
class PlanFrame {
public:
    explicit PlanFrame(PlanPose pose = {}) noexcept : pose_(pose), turn_(math::sin_cos(pose.heading)) {}

    [[nodiscard]] PlanPoint to_own(PlanPoint world) const noexcept {
        const double x = world.x - pose_.x;
        const double y = world.y - pose_.y;
        return {x * turn_.cos + y * turn_.sin, y * turn_.cos - x * turn_.sin};
    }
    /// A direction or a gradient of this frame, in the world's axes.
    [[nodiscard]] PlanPoint turned(PlanPoint own) const noexcept {
        return {own.x * turn_.cos - own.y * turn_.sin, own.y * turn_.cos + own.x * turn_.sin};
    }
    [[nodiscard]] PlanPoint to_world(PlanPoint own) const noexcept {
        const PlanPoint offset = turned(own);
        return {pose_.x + offset.x, pose_.y + offset.y};
    }
    /// The world's box around one of this frame.
    [[nodiscard]] PlanBox around(const PlanBox& own) const noexcept;

private:
    PlanPose pose_;
    math::SinCos turn_;
};

/// A rectangle on the ground, or a polygon.
struct Footprint {
    double x = 0; ///< m, centre, world frame
    double y = 0;
    double length = 0;  ///< m, along the heading
    double width = 0;   ///< m
    double heading = 0; ///< rad from world x, left positive
    /// If there are any, they take the rectangle's place: a polygon about x and y, turned by the heading.
    std::vector<PlanPoint> corners;
};

/// A footprint, prepared for queries in the world frame.
class PlanRegion {
public:
    explicit PlanRegion(const Footprint& footprint);

    [[nodiscard]] bool contains(PlanPoint world) const noexcept;
    [[nodiscard]] PlanBox box() const noexcept { return frame_.around(extent_); }

private:
    PlanFrame frame_;
    PlanBox extent_;
    std::vector<PlanPoint> corners_;
};

/// How far along the segment, from 0 to 1, the point nearest to `p` lies.
constexpr double share_along(PlanPoint from, PlanPoint to, PlanPoint p) noexcept {
    const PlanPoint run{to.x - from.x, to.y - from.y};
    const double squared = square(run.x) + square(run.y);
    return squared > 0 ? clamp01(((p.x - from.x) * run.x + (p.y - from.y) * run.y) / squared) : 0;
}

} // namespace driveloop
