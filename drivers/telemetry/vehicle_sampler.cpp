#include "drivers/telemetry/vehicle_sampler.h"

#include "io/text/strings.h"
#include "rt_core/math/rotation.h"
#include "rt_core/math/scalar.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {
namespace {

/// s. It is less than the safety latch takes, so that packets at rest have gone before a run ends.
constexpr double fade_time = 1.5;
// A step in the state, as from a rewind, is not a motion: no more than this is made of it.
constexpr double greatest_angular_acceleration = 50; // rad/s²
constexpr double greatest_travel_rate = 10;          // m/s

constexpr double test_acceleration = 1; // m/s²
constexpr double test_angle = 5 * degree;

/// Hands out signals' values in the order in which they were looked up: 0 for one that is absent.
class InOrder {
public:
    InOrder(const std::vector<std::optional<SignalId>>& ids, std::span<const double> signals) noexcept
        : next_(ids.data()), signals_(signals) {}

    double number() noexcept {
        const std::optional<SignalId> id = *next_++;
        return id && std::isfinite(signals_[*id]) ? signals_[*id] : 0;
    }
    Vec3 vector() noexcept { return {number(), number(), number()}; }
    bool flag() noexcept { return number() != 0; }

private:
    const std::optional<SignalId>* next_;
    std::span<const double> signals_;
};

std::vector<std::optional<SignalId>> look_up(const SignalTable& table, const std::string& prefix,
                                             std::string_view names) {
    std::vector<std::optional<SignalId>> ids;
    for (const std::string& name : split(names, ' ')) {
        ids.push_back(table.find(prefix + name));
    }
    return ids;
}

std::vector<std::size_t> choose_wheels(const TelemetrySettings& settings, std::size_t count) {
    if (settings.wheels.empty()) {
        const bool rear_first =
            settings.format == TelemetryFormat::outsim || settings.format == TelemetryFormat::codemasters;
        const std::size_t first = rear_first ? count - 2 : 0;
        const std::size_t second = rear_first ? 0 : count - 2;
        return {first, first + 1, second, second + 1};
    }
    std::vector<std::string> names(count);
    for (std::size_t wheel = 0; wheel < count; ++wheel) {
        names[wheel] = wheel_name(wheel);
    }
    std::vector<std::size_t> chosen;
    for (const std::string& name : settings.wheels) {
        chosen.push_back(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
        if (chosen.back() == count) {
            throw BadInput(settings.origin, "the vehicle has no wheel " + in_quotes(name),
                           "Under wheels, choose among " + joined(names) + ".");
        }
    }
    return chosen;
}

/// In every 10 s: a push in the positive sense for 2 s, then a third of it the other way for 6 s, which
/// undoes it. Gives the value, at most 1, and its rate.
std::pair<double, double> test_pulse(double time) noexcept {
    const double within = std::fmod(time, 10.0);
    const bool pushing = within < 3;
    const double length = pushing ? 2 : 6;
    const double height = pushing ? 1 : -1.0 / 3;
    const math::SinCos arc = math::sin_cos(math::pi * clamp01((within - (pushing ? 0 : 3)) / length));
    return {height * square(arc.sin), height * 2 * arc.sin * arc.cos * math::pi / length};
}

/// Scales the tilt about the axis that it lies on, which is continuous through a rollover where angles are
/// not.
Mat3 levelled(const Mat3& attitude, double share) noexcept {
    const Vec3 axis = cross(attitude.z, {0, 0, 1});
    const double sine = norm(axis);
    if (sine < 1e-12) {
        return attitude;
    }
    const math::SinCos half = math::sin_cos((1 - share) * math::atan2(sine, attitude.z.z) / 2);
    const Mat3 back = to_matrix({half.cos, (half.sin / sine) * axis});
    return {back * attitude.x, back * attitude.y, back * attitude.z};
}

} // namespace

VehicleSampler::VehicleSampler(const TelemetrySettings& settings, const SignalTable& table,
                               TelemetryVehicle facts, double step)
    : facts_(std::move(facts)), test_axis_(settings.test_axis), step_(step),
      signals_(
          look_up(table, "",
                  "body.x body.y body.z body.roll body.pitch body.yaw body.vx body.vy body.vz body.ax "
                  "body.ay body.az body.roll_rate body.pitch_rate body.yaw_rate body.speed body.distance "
                  "engine.speed engine.torque driver.throttle driver.brake driver.clutch "
                  "driver.parking_brake driver.steering steering.torque steering.lock gearbox.gear "
                  "engine.cylinders engine.running abs.active traction.active esp.active "
                  "speed_limiter.active safety.fault station.frozen")) {
    for (const std::size_t wheel : choose_wheels(settings, facts_.wheels.size())) {
        wheels_.push_back({facts_.wheels[wheel], look_up(table, wheel_prefix(wheel),
                                                         "speed travel steer fx fy load slip slip_angle "
                                                         "brake_temperature")});
    }
}

WheelSample VehicleSampler::sample_wheel(const Wheel& wheel, std::span<const double> signals) noexcept {
    InOrder next(wheel.signals, signals);
    WheelSample sample{.speed = next.number(),
                       .travel = next.number(),
                       .steer = next.number(),
                       .fx = next.number(),
                       .fy = next.number(),
                       .load = next.number(),
                       .slip = next.number(),
                       .slip_angle = next.number(),
                       .brake_temperature = next.number()};
    sample.surface_speed = sample.speed * wheel.facts.radius;
    const double stroke = wheel.facts.bump_travel + wheel.facts.rebound_travel;
    sample.compression = stroke > 0 ? clamp01((sample.travel + wheel.facts.rebound_travel) / stroke) : 0;
    return sample;
}

void VehicleSampler::move_test_axis(MotionSample& motion, double time) const noexcept {
    const auto [pulse, rate] = test_pulse(time);
    const auto axis = static_cast<int>(test_axis_) - static_cast<int>(TestAxis::surge);
    const Vec3 direction{as_number(axis % 3 == 0), as_number(axis % 3 == 1), as_number(axis % 3 == 2)};
    const double turning = axis < 3 ? 0 : test_angle;
    motion.attitude = to_matrix(from_angles((turning * pulse) * direction));
    motion.angular_velocity = (turning * rate) * direction;
    motion.acceleration = (axis < 3 ? test_acceleration * pulse : 0) * direction;
    motion.velocity = before_.velocity + step_ * motion.acceleration;
    motion.position = before_.position + step_ * motion.velocity;
    motion.speed = norm(motion.velocity);
}

void VehicleSampler::add_rates(MotionSample& motion) const noexcept {
    const Vec3 change = (1 / step_) * (motion.angular_velocity - before_.angular_velocity);
    motion.angular_acceleration =
        std::min(1.0, greatest_angular_acceleration / (norm(change) + 1e-30)) * change;
    for (std::size_t wheel = 0; wheel < motion.wheels.size(); ++wheel) {
        motion.wheels[wheel].travel_rate = limited(
            (motion.wheels[wheel].travel - before_.wheels[wheel].travel) / step_, greatest_travel_rate);
    }
}

VehicleSample VehicleSampler::sample(std::span<const double> signals) noexcept {
    InOrder next(signals_, signals);
    MotionSample motion{.position = next.vector(),
                        .attitude = to_matrix(from_angles(next.vector())),
                        .velocity = next.vector(),
                        .acceleration = next.vector(),
                        .angular_velocity = next.vector(),
                        .speed = next.number(),
                        .distance = next.number(),
                        .engine_speed = next.number(),
                        .engine_torque = next.number(),
                        .throttle = next.number(),
                        .brake = next.number(),
                        .clutch = next.number(),
                        .parking_brake = next.number(),
                        .rim_angle = next.number(),
                        .rim_torque = next.number()};
    motion.steering = limited(motion.rim_angle / std::max(next.number(), 1e-9), 1);
    motion.full_load_torque = facts_.full_load(motion.engine_speed);
    for (std::size_t wheel = 0; wheel < motion.wheels.size(); ++wheel) {
        motion.wheels[wheel] = sample_wheel(wheels_[wheel], signals);
    }
    StatusSample status{.gear = static_cast<int>(limited(next.number(), 100)),
                        .cylinders = static_cast<int>(limited(next.number(), 100)),
                        .engine_running = next.flag(),
                        .abs_active = next.flag(),
                        .traction_active = next.number() + next.number() != 0,
                        .limiter_active = next.flag()};
    const double time = static_cast<double>(ticks_) * step_;
    if (test_axis_ != TestAxis::none) {
        move_test_axis(motion, time);
    }
    if (ticks_++ > 0) {
        add_rates(motion);
    }
    before_ = motion;

    // It begins at rest too, so that a run that starts on a slope does not begin with a step.
    const bool halted = next.number() + next.number() != 0;
    authority_ = move_towards(authority_, halted ? 0 : 1, step_ / fade_time);
    status.driving = authority_ > 0;
    if (const double share = smooth_step(authority_); share < 1) {
        motion.attitude = levelled(motion.attitude, share);
        motion.acceleration = share * motion.acceleration;
        motion.angular_velocity = share * motion.angular_velocity;
        motion.angular_acceleration = share * motion.angular_acceleration;
    }
    return {time, motion, status};
}

} // namespace driveloop
