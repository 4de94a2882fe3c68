#pragma once

#include <vector>

namespace driveloop {

/// A place and direction on the ground, seen from above.
struct GroundPose {
    double x = 0; ///< m
    double y = 0;
    double heading = 0; ///< rad from x, left positive

    /// This pose as seen from `frame`.
    [[nodiscard]] GroundPose seen_from(const GroundPose& frame) const noexcept;
};

struct PathPoint {
    GroundPose pose;
    double curvature = 0; ///< 1/m, left positive
};

struct PathSegment {
    double length = 0;    ///< m
    double curvature = 0; ///< 1/m, left positive; 0 for a straight
};

/// A smooth line on the ground, by the distance along it. It goes on straight past either end.
class GroundPath {
public:
    /// An endless straight along x.
    GroundPath() = default;
    /// Straights and arcs, each tangent to the one before.
    GroundPath(const GroundPose& start, const std::vector<PathSegment>& segments);
    /// A natural cubic spline through two or more points, none on top of the one before.
    GroundPath(const std::vector<double>& x, const std::vector<double>& y);

    [[nodiscard]] PathPoint at(double distance) const noexcept;
    [[nodiscard]] double length() const noexcept { return distances_.back(); } ///< m
    [[nodiscard]] bool is_endless() const noexcept { return distances_.size() == 1; }

private:
    /// The path is kept as arcs: each begins at one of these and keeps its curvature.
    std::vector<double> distances_{0};
    std::vector<PathPoint> points_{{}};
};

/// The same angle within ±π.
double wrapped_angle(double angle) noexcept;

} // namespace driveloop
