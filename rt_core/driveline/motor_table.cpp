#include "rt_core/driveline/motor_table.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

constexpr int speed_steps = 100;
constexpr double overspeed = 1.03;       // of the top speed, where no torque is left
constexpr double crawl = 0.03;           // of the top speed
constexpr double coasting_travel = 0.12; // of the pedal, over which coasting regeneration is given up

template <typename Share>
Curve sample(const MotorEnvelope& envelope, Share share) {
    std::vector<double> speeds;
    std::vector<double> torques;
    for (int i = 0; i <= static_cast<int>(overspeed * speed_steps + 1e-6); ++i) {
        const double part = static_cast<double>(i) / speed_steps;
        speeds.push_back(part * envelope.top_speed);
        torques.push_back(share(part) *
                          std::min(envelope.torque, i > 0 ? envelope.power / speeds.back() : unlimited));
    }
    return {speeds, torques};
}

} // namespace

Curve driving_limit(const MotorEnvelope& envelope) {
    return sample(envelope, [](double part) { return clamp01((overspeed - part) / (overspeed - 1)); });
}

Curve regeneration_limit(const MotorEnvelope& envelope) {
    return sample(envelope, [](double part) { return clamp01(part / crawl); });
}

Map motor_table(const Curve& driving, const Curve& regeneration, double coasting) {
    std::vector<double> torques;
    for (const double speed : driving.x()) {
        torques.insert(torques.end(), {-coasting * regeneration(speed),
                                       coasting > 0 ? 0 : coasting_travel * driving(speed), driving(speed)});
    }
    return {driving.x(), {0, coasting_travel, 1}, torques};
}

Map govern_motor_table(const Map& given, std::vector<double> speeds, double top_speed) {
    std::erase_if(speeds, [&](double speed) { return speed >= top_speed; });
    speeds.insert(speeds.end(), {top_speed, overspeed * top_speed});
    std::vector<double> torques;
    for (const double speed : speeds) {
        for (const double throttle : given.y()) {
            torques.push_back(std::min(given(speed, throttle), speed > top_speed ? 0 : unlimited));
        }
    }
    return {speeds, given.y(), torques};
}

} // namespace driveloop
