#include "rt_core/scenario/animation.h"

#include "rt_core/math/scalar.h"

namespace driveloop {

PathAnimation::PathAnimation(AnimationSettings settings, SignalTable& table)
    : path_(std::move(settings.path)),
      outputs_(
          table, "animation." + settings.name + ".",
          {{"x", "m", "world frame"},
           {"y", "m", "world frame"},
           {"z", "m", "the ground's height under it"},
           {"yaw", "rad", "heading from world x, left positive, within ±π"},
           {"speed", "m/s", "along its path"},
           {"ax", "m/s²", "acceleration along its path"},
           {"ay", "m/s²", "acceleration to the left of its path"},
           {"distance", "m", "along its path"},
           {"phase", "1", "0 waiting, 1 accelerating, 2 steady, 3 slowing, 4 past the end", whole_number}}) {
    const double up = settings.acceleration;
    const double down = settings.deceleration;
    const double first = settings.start_speed;
    const double last = settings.end_speed;
    const double length = path_.length();
    const double top = std::min(
        settings.speed,
        std::sqrt((2 * up * down * length + down * square(first) + up * square(last)) / (up + down)));
    const Phase steady{settings.start_time + (top - first) / up, (square(top) - square(first)) / (2 * up),
                       top};
    const double slows_at = length - (square(top) - square(last)) / (2 * down);
    const Phase slowing{steady.time + (slows_at - steady.distance) / top, slows_at, top, -down};
    phases_ = {Phase{}, Phase{settings.start_time, 0, first, up}, steady, slowing,
               Phase{slowing.time + (top - last) / down, length, last}};
}

std::pair<PathAnimation::Phase, std::size_t> PathAnimation::progress(double time) const noexcept {
    std::size_t index = phases_.size() - 1;
    while (index > 0 && time < phases_[index].time) {
        --index;
    }
    const Phase& phase = phases_[index];
    const double elapsed = time - phase.time;
    const double speed = phase.speed + phase.acceleration * elapsed;
    return {{time, phase.distance + elapsed * (phase.speed + speed) / 2, speed, phase.acceleration}, index};
}

void PathAnimation::publish(double time, const Ground& ground, std::span<double> signals) const noexcept {
    const auto [now, index] = progress(time);
    const auto [pose, curvature] = path_.at(now.distance);
    outputs_.write(signals, pose.x, pose.y, ground.at(pose.x, pose.y).height, wrapped_angle(pose.heading),
                   now.speed, now.acceleration, curvature * square(now.speed), now.distance, index);
}

void PathAnimation::place(double time, const Ground& ground, BodyState& body) const noexcept {
    const Phase now = progress(time).first;
    const auto [pose, curvature] = path_.at(now.distance);
    const GroundPoint below = ground.at(pose.x, pose.y);
    body.position = {pose.x, pose.y, below.height};
    body.rotation = standing_on(below.normal, pose.heading);
    const Vec3& forward = body.rotation.x;
    const double along_slope = now.speed / std::sqrt(square(forward.x) + square(forward.y));
    body.speeds = body.next = stacked(along_slope * forward, {0, 0, curvature * now.speed});
}

} // namespace driveloop
