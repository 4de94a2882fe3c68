#include "tools/emulators/demo_drive.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace driveloop {
namespace {

// The line: a straight, an arc to the left, and a straight. Distances are along it, in m.
constexpr double retarder_from = 170;
constexpr double bend_from = 220;
constexpr double bend_radius = 100;
constexpr double bend_angle = std::numbers::pi / 6;
constexpr double bend_to = bend_from + (bend_radius * bend_angle);
constexpr double brake_from = bend_to + 30;

constexpr double top_speed = 65 / 3.6;  // m/s
constexpr double bend_speed = 50 / 3.6; // m/s
constexpr double longest_drive = 90;    // s, for a vehicle that cannot follow the line

/// In the ground plane: m, and rad anticlockwise.
struct Pose {
    double x = 0;
    double y = 0;
    double heading = 0;

    [[nodiscard]] Pose seen_from(const Pose& frame) const {
        const double cosine = std::cos(frame.heading);
        const double sine = std::sin(frame.heading);
        return {(cosine * (x - frame.x)) + (sine * (y - frame.y)),
                (cosine * (y - frame.y)) - (sine * (x - frame.x)), heading - frame.heading};
    }
};

/// A pose against the line: x along it, y to its left, and heading from its direction.
Pose against_line(const Pose& pose) {
    if (pose.x < bend_from) {
        return pose;
    }
    const double turned = std::min(std::atan2(pose.x - bend_from, bend_radius - pose.y), bend_angle);
    const Pose along = pose.seen_from(
        {bend_from + (bend_radius * std::sin(turned)), bend_radius * (1 - std::cos(turned)), turned});
    return {bend_from + (bend_radius * turned) + along.x, along.y, along.heading};
}

class DemoDrive final : public Port {
public:
    DemoDrive(const SignalTable& table, CockpitScript& script) {
        const auto note = [&](std::vector<SignalId>& list, std::string_view name) {
            return list.emplace_back(table.id(name));
        };
        throttle_ = note(script.inputs, "driver.throttle");
        brake_ = note(script.inputs, "driver.brake");
        retarder_ = note(script.inputs, "driver.retarder");
        steering_ = note(script.inputs, "driver.steering");
        selector_ = note(script.inputs, "driver.selector");
        x_ = note(script.watched, "body.x");
        y_ = note(script.watched, "body.y");
        yaw_ = note(script.watched, "body.yaw");
        yaw_rate_ = note(script.watched, "body.yaw_rate");
        speed_ = note(script.watched, "body.speed");
    }

    void read(Tick& tick) noexcept override {
        const Pose pose{tick.signals[x_], tick.signals[y_], tick.signals[yaw_]};
        if (tick.time == 0) {
            start_ = pose;
        }
        const Pose place = against_line(pose.seen_from(start_));
        const double elapsed = tick.time - time_;
        time_ = tick.time;
        // A person's hands and feet take time to move.
        const auto move = [&](SignalId input, double wanted, double rate) {
            tick.inputs[input] += std::clamp(wanted - tick.inputs[input], -rate * elapsed, rate * elapsed);
        };

        const double speed = tick.signals[speed_];
        stopping_ = stopping_ || place.x > brake_from || tick.time > longest_drive;
        const bool launching = place.x < retarder_from;
        const double shortfall = (launching ? top_speed : bend_speed) - speed;
        const double retarding = launching ? 0 : std::clamp(-2 * shortfall, 0.0, 1.0);
        tick.inputs[selector_] = 1;
        move(throttle_, stopping_ ? 0 : std::clamp(shortfall / 2, 0.0, 1.0), 2);
        move(retarder_, stopping_ ? 0 : retarding, 2);
        move(brake_,
             stopping_ ? 1 : std::clamp((-shortfall - 1) / 20, 0.0, 0.2) * (place.x > bend_from - 20 ? 1 : 0),
             4);
        move(steering_, rim_angle(place, speed, tick.signals[yaw_rate_]), 10);
        stood_ = stopping_ && speed < 0.05 ? stood_ + elapsed : 0;
    }

    [[nodiscard]] bool finished() const noexcept override { return stood_ > 1 || time_ > longest_drive + 15; }

private:
    /// Aims at the line some way ahead, and steers harder the further the yaw rate is from what that takes.
    static double rim_angle(const Pose& place, double speed, double yaw_rate) {
        constexpr double rim_per_curvature = 80; // rad m: about the steering ratio times the wheelbase
        constexpr double rim_per_yaw_rate = 8;   // s
        const double anticipated = place.x + (0.3 * speed);
        const double line_curvature = anticipated > bend_from && anticipated < bend_to ? 1 / bend_radius : 0;
        const double ahead = 6 + (0.7 * speed);
        const double curvature =
            line_curvature - (2 * (place.y + (ahead * std::sin(place.heading))) / (ahead * ahead));
        return (rim_per_curvature * curvature) + (rim_per_yaw_rate * ((curvature * speed) - yaw_rate));
    }

    SignalId throttle_, brake_, retarder_, steering_, selector_;
    SignalId x_, y_, yaw_, yaw_rate_, speed_;
    Pose start_;
    double time_ = 0;
    bool stopping_ = false;
    double stood_ = 0; ///< s
};

} // namespace

CockpitScript demo_drive(const SignalTable& table) {
    CockpitScript script;
    script.port = std::make_unique<DemoDrive>(table, script);
    return script;
}

} // namespace driveloop
