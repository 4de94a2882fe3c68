#include "tools/cueing/cue_score.h"

#include "rt_core/motion/perception.h"

namespace driveloop {
namespace {

constexpr double near_share = 0.95;

/// Takes a place at each step, from neutral, starting at rest.
class StrokeMeter {
public:
    StrokeMeter(const AxisLimits& limits, double neutral, double step)
        : limits_{limits.low - neutral, limits.high - neutral, limits.speed, limits.acceleration},
          step_(step) {}

    void add(double place) {
        const double speed = (place - place_) / step_;
        const double share = place == 0 ? 0 : place / (place > 0 ? limits_.high : limits_.low);
        use_.least = std::min(use_.least, place);
        use_.most = std::max(use_.most, place);
        use_.share = std::max(use_.share, share);
        use_.travel_time += share > near_share ? step_ : 0;
        use_.speed_time += std::abs(speed) > near_share * limits_.speed ? step_ : 0;
        use_.acceleration_time +=
            std::abs(speed - speed_) > near_share * limits_.acceleration * step_ ? step_ : 0;
        place_ = place;
        speed_ = speed;
    }
    [[nodiscard]] const StrokeUse& use() const { return use_; }

private:
    AxisLimits limits_;
    double step_;
    double place_ = 0;
    double speed_ = 0;
    StrokeUse use_;
};

void measure_strokes(const PoseLog& platform, const Geometry& geometry, double step, CueScore& score) {
    const GeometrySettings& settings = geometry.settings();
    std::vector<StrokeMeter> meters;
    meters.reserve(settings.axes.size() + geometry.leg_count());
    for (const AxisLimits& axis : settings.axes) {
        meters.emplace_back(axis, 0, step);
    }
    for (std::size_t i = 0; i < geometry.leg_count(); ++i) {
        meters.emplace_back(settings.legs[i].limits, geometry.neutral_legs()[i], step);
    }
    for (const Pose& pose : platform.poses) {
        const Legs legs = moved(geometry.legs_at(pose), -1, geometry.neutral_legs());
        for (std::size_t i = 0; i < meters.size(); ++i) {
            meters[i].add(i < pose.size() ? pose[i] : legs[i - pose.size()]);
        }
    }
    for (std::size_t i = 0; i < meters.size(); ++i) {
        (i < score.axes.size() ? score.axes[i] : score.legs.emplace_back()) = meters[i].use();
    }
}

} // namespace

PoseLog cue_rides(const MotionSettings& settings, const RideLog& log) {
    const MotionCueing cueing(settings, log.step);
    MotionState state = cueing.initial_state(log.rides.front());
    PoseLog platform;
    platform.poses.reserve(log.rides.size());
    for (const Ride& ride : log.rides) {
        cueing.update(state, ride);
        platform.poses.push_back(state.limiter.pose);
        platform.limited_time += state.limiter.limited ? log.step : 0;
    }
    return platform;
}

void feel_rides(const RideLog& log, const PoseLog& platform, const Vec3& head, double scale,
                const std::function<void(const Pose& vehicle, const Pose& platform)>& each) {
    const Perception perception(log.step);
    PerceptionState in_vehicle;
    PerceptionState on_platform;
    Pose before{};
    Pose speed_before{};
    for (std::size_t n = 0; n < log.rides.size(); ++n) {
        const Pose& pose = platform.poses[n];
        const Pose speed = scaled(1 / log.step, moved(pose, -1, before));
        const Pose acceleration = scaled(1 / log.step, moved(speed, -1, speed_before));
        each(perception.feel(in_vehicle, cue_of(log.rides[n], scaled(scale, {1, 1, 1, 1, 1, 1}))),
             perception.feel(on_platform, stimulus_on_platform(pose, speed, acceleration, head)));
        before = pose;
        speed_before = speed;
    }
}

CueScore score_cueing(const RideLog& log, const PoseLog& platform, const GeometrySettings& geometry,
                      double scale) {
    CueScore score{.limited_time = platform.limited_time};
    feel_rides(log, platform, geometry.head, scale, [&](const Pose& wanted, const Pose& given) {
        for (std::size_t a = 0; a < wanted.size(); ++a) {
            score.axis_errors[a] += square(given[a] - wanted[a]);
            score.wrong_way += given[a] * wanted[a] < 0 ? square(given[a]) : 0;
        }
    });
    const auto count = static_cast<double>(log.rides.size());
    for (double& error : score.axis_errors) {
        error = std::sqrt(error / count);
    }
    score.error = std::sqrt(dot(score.axis_errors, score.axis_errors));
    score.wrong_way = std::sqrt(score.wrong_way / count);
    measure_strokes(platform, Geometry(geometry), log.step, score);
    return score;
}

} // namespace driveloop
