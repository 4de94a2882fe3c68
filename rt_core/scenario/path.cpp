#include "rt_core/scenario/path.h"

#include "rt_core/math/scalar.h"

#include <array>

namespace driveloop {
namespace {

constexpr double usual_arc_length = 0.25; // m
constexpr double most_arcs = 200'000;     // longer paths get longer arcs

GroundPose along_arc(const PathPoint& start, double distance) noexcept {
    const double half_turn = start.curvature * distance / 2;
    const double chord = half_turn == 0 ? distance : distance * math::sin_cos(half_turn).sin / half_turn;
    const math::SinCos direction = math::sin_cos(start.pose.heading + half_turn);
    return {start.pose.x + chord * direction.cos, start.pose.y + chord * direction.sin,
            start.pose.heading + 2 * half_turn};
}

/// One coordinate of a natural cubic spline, against the length of the chords.
class Spline {
public:
    Spline(const std::vector<double>& chords, const std::vector<double>& values)
        : chords_(chords), values_(values), bends_(values.size()) {
        std::vector<double> upper(values.size());
        for (std::size_t i = 1; i + 1 < values.size(); ++i) {
            const double pivot = 2 * (chords[i - 1] + chords[i]) - chords[i - 1] * upper[i - 1];
            upper[i] = chords[i] / pivot;
            bends_[i] = (6 * (gradient(i) - gradient(i - 1)) - chords[i - 1] * bends_[i - 1]) / pivot;
        }
        for (std::size_t i = values.size() - 2; i > 0; --i) {
            bends_[i] -= upper[i] * bends_[i + 1];
        }
    }

    /// The value and its slope, a share of the way through span i.
    [[nodiscard]] std::array<double, 2> at(std::size_t i, double share) const {
        const double rest = 1 - share;
        const double h = chords_[i];
        return {blend(values_[i], values_[i + 1], share) -
                    h * h * share * rest * ((1 + rest) * bends_[i] + (1 + share) * bends_[i + 1]) / 6,
                gradient(i) +
                    h * ((3 * share * share - 1) * bends_[i + 1] - (3 * rest * rest - 1) * bends_[i]) / 6};
    }

private:
    [[nodiscard]] double gradient(std::size_t i) const { return (values_[i + 1] - values_[i]) / chords_[i]; }

    std::vector<double> chords_;
    std::vector<double> values_;
    std::vector<double> bends_; ///< second derivatives
};

} // namespace

double wrapped_angle(double angle) noexcept {
    return angle - 2 * math::pi * std::round(angle / (2 * math::pi));
}

GroundPose GroundPose::seen_from(const GroundPose& frame) const noexcept {
    const auto [sin, cos] = math::sin_cos(frame.heading);
    return {cos * (x - frame.x) + sin * (y - frame.y), cos * (y - frame.y) - sin * (x - frame.x),
            wrapped_angle(heading - frame.heading)};
}

GroundPath::GroundPath(const GroundPose& start, const std::vector<PathSegment>& segments) : points_{{start}} {
    for (const PathSegment& segment : segments) {
        points_.back().curvature = segment.curvature;
        points_.push_back({along_arc(points_.back(), segment.length)});
        distances_.push_back(length() + segment.length);
    }
}

GroundPath::GroundPath(const std::vector<double>& x, const std::vector<double>& y) {
    std::vector<double> chords;
    double total = 0;
    for (std::size_t i = 1; i < x.size(); ++i) {
        total += chords.emplace_back(std::sqrt(square(x[i] - x[i - 1]) + square(y[i] - y[i - 1])));
    }
    const Spline along_x(chords, x);
    const Spline along_y(chords, y);
    const auto pose_at = [&](std::size_t span, double share) {
        const auto [px, dx] = along_x.at(span, share);
        const auto [py, dy] = along_y.at(span, share);
        return GroundPose{px, py, math::atan2(dy, dx)};
    };
    points_.front().pose = pose_at(0, 0);
    for (std::size_t span = 0; span < chords.size(); ++span) {
        const int arcs = 1 + static_cast<int>(chords[span] / std::max(usual_arc_length, total / most_arcs));
        for (int arc = 1; arc <= arcs; ++arc) {
            const GroundPose before = points_.back().pose;
            GroundPose pose = pose_at(span, static_cast<double>(arc) / arcs);
            const double turn = wrapped_angle(pose.heading - before.heading);
            const double chord = std::sqrt(square(pose.x - before.x) + square(pose.y - before.y));
            const double arc_length = std::max(chord * (1 + turn * turn / 24), 1e-9);
            pose.heading = before.heading + turn;
            points_.back().curvature = turn / arc_length;
            points_.push_back({pose});
            distances_.push_back(length() + arc_length);
        }
    }
}

PathPoint GroundPath::at(double distance) const noexcept {
    if (!(distance >= 0)) {
        return {along_arc({points_.front().pose}, distance < 0 ? distance : 0)};
    }
    const auto arc =
        static_cast<std::size_t>(std::ranges::upper_bound(distances_, distance) - distances_.begin()) - 1;
    return {along_arc(points_[arc], distance - distances_[arc]), points_[arc].curvature};
}

} // namespace driveloop
