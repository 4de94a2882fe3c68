#pragma once

#include "config/reader/platform/motion_reader.h"
#include "config/reader/setup.h"

#include <fmt/core.h>

#include <random>

namespace driveloop {

inline constexpr std::array shipped_platforms{"mb_e_6dof", "seat_2dof", "seat_4post"};

/// A shipped rig's platform, changed as `--set rig.platform.KEY=VALUE` would.
inline MotionSettings motion_of(const std::string& rig, std::vector<std::string> changes = {}) {
    for (std::string& change : changes) {
        change.insert(0, "rig.platform.");
    }
    const Document document = load_setup({.rig = rig, .overrides = changes});
    const Section platform = document.root().section("rig").section("platform");
    MotionSettings motion = read_motion(platform);
    if (platform.problem_count() > 0) {
        document.finish();
    }
    return motion;
}

/// Seeded, so that a test repeats.
class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
    bool one_in(unsigned count) { return random_() % count == 0; }
    template <typename List>
    auto pick(const List& list) {
        return list[random_() % list.size()];
    }
    /// Within `share` of each axis's travel.
    Pose pose(const GeometrySettings& geometry, double share) {
        Pose pose{};
        for (std::size_t a = 0; a < pose.size(); ++a) {
            pose[a] = share * blend(geometry.axes[a].low, geometry.axes[a].high, between(0, 1));
        }
        return pose;
    }

private:
    std::mt19937 random_;
};

/// Holds a series of poses against a rig's limits, from the poses alone. It starts at rest.
class LimitWatch {
public:
    LimitWatch(const GeometrySettings& geometry, double step, const Pose& start = {})
        : geometry_(geometry), step_(step), limits_(geometry.axes.begin(), geometry.axes.end()) {
        for (const PlatformLeg& leg : geometry.legs) {
            limits_.push_back(leg.limits);
        }
        std::ranges::copy(geometry_.legs_at(start), std::ranges::copy(start, places_.begin()).out);
    }

    /// Says which limit the pose passes, if any. Travel is judged only if `working`.
    std::string judge(const Pose& pose, bool working = true) {
        constexpr double rounding = 1 + 1e-6;
        const Legs legs = geometry_.legs_at(pose);
        const AxisLimits* limits = limits_.data();
        const double* now = pose.data();
        double* place = places_.data();
        double* speed = speeds_.data();
        for (std::size_t i = 0, n = limits_.size(); i < n; ++i, ++limits, ++place, ++speed, ++now) {
            now = i == 6 ? legs.data() : now;
            const double moved = (*now - *place) / step_;
            const double acceleration = (moved - *speed) / step_;
            const double speed_share = __builtin_fabs(moved) / limits->speed;
            const double acceleration_share = __builtin_fabs(acceleration) / limits->acceleration;
            const bool in_travel = !working || (*now >= limits->low && *now <= limits->high);
            const bool within = in_travel && speed_share <= rounding && acceleration_share <= rounding;
            if (!within) {
                return fmt::format("{} {} is at {}, with speed {} and acceleration {}",
                                   i < 6 ? "axis" : "leg", i % 6 + 1, *now, moved, acceleration);
            }
            if (i >= 6) {
                const double room =
                    *now - limits->low < limits->high - *now ? *now - limits->low : limits->high - *now;
                met_travel = met_travel || room < 0.025 * (limits->high - limits->low);
                met_speed = met_speed || speed_share > 0.95;
                met_acceleration = met_acceleration || acceleration_share > 0.95;
            }
            *place = *now;
            *speed = moved;
        }
        return {};
    }

    /// Whether a leg has come close to its limit.
    bool met_travel = false;
    bool met_speed = false;
    bool met_acceleration = false;

private:
    Geometry geometry_;
    double step_;
    std::vector<AxisLimits> limits_;
    std::array<double, 12> places_{};
    std::array<double, 12> speeds_{};
};

} // namespace driveloop
