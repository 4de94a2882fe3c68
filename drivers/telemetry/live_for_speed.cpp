#include "drivers/telemetry/game_formats.h"
#include "rt_core/math/rotation.h"

namespace driveloop {
namespace {

/// OutSim's optional parts, in the order sent.
enum class Block : std::uint8_t {
    tag,
    identifier,
    time,
    motion,
    inputs,
    drive,
    distance,
    wheels,
    steering_torque
};

/// OutGauge's lamps, by their bits.
enum class Lamp : std::uint8_t {
    shift = 0,
    handbrake = 2,
    limiter = 3,
    traction = 4,
    oil = 8,
    battery = 9,
    abs = 10
};

constexpr double counts_per_metre = 65536;
constexpr unsigned prefers_km_and_bar = 0xC000;
constexpr double shift_lamp_share = 0.95; // of the engine's top speed

/// X right, Y forward, Z up.
Vec3 game_axes(const Vec3& iso) noexcept {
    return {-iso.y, iso.x, iso.z};
}

void write_motion(const TelemetryFrame& frame, ChannelWriter& out) {
    const TelemetrySettings& settings = frame.settings;
    const MotionSample& motion = frame.sample.motion;
    const Vec3 angles = to_angles(motion.attitude);
    out.vector("angular_velocity",
               game_axes(frame.in_frame(motion.angular_velocity, settings.rotation_in_body)));
    out.real("heading", angles.z);
    out.real("pitch", -angles.y);
    out.real("roll", angles.x);
    out.vector("acceleration",
               game_axes(frame.in_frame(frame.acceleration(), settings.acceleration_in_body)));
    out.vector("velocity", game_axes(frame.in_frame(motion.velocity, settings.velocity_in_body)));
    const Vec3 counts = counts_per_metre * game_axes(motion.position);
    for (const auto& [part, count] : {std::pair{"x", counts.x}, {"y", counts.y}, {"z", counts.z}}) {
        out.rounded({"position", part}, count, std::numeric_limits<std::int32_t>::min(),
                    std::numeric_limits<std::int32_t>::max(), 4);
    }
}

void write_wheel(const WheelSample& wheel, std::size_t place, ChannelWriter& out) {
    const auto name = [place](std::string_view group) { return ChannelWriter::of_wheel(group, place); };
    out.real(name("suspension_position"), wheel.travel);
    out.real(name("wheel_steer"), wheel.steer);
    out.real(name("force_right"), -wheel.fy);
    out.real(name("force_forward"), wheel.fx);
    out.real(name("load"), wheel.load);
    out.real(name("wheel_speed"), wheel.speed);
    out.zeros(4 + 1); // lean, air temperature
    out.rounded(name("combined_slip"), 255 * combined_slip(wheel), 0, 255, 1);
    out.whole(wheel.load > 0 ? 1 : 0, 2);
    out.real(name("slip"), wheel.slip);
    const math::SinCos angle = math::sin_cos(wheel.slip_angle);
    out.real(name("slip_angle"), angle.sin / angle.cos);
}

} // namespace

void write_outsim(const TelemetryFrame& frame, ChannelWriter& out) {
    const TelemetrySettings& settings = frame.settings;
    const MotionSample& motion = frame.sample.motion;
    if (settings.blocks == 0) {
        out.whole(frame.milliseconds(), 4);
        write_motion(frame, out);
        out.whole(settings.identifier.value_or(0), settings.identifier.value_or(0) != 0 ? 4 : 0);
        return;
    }
    const auto has = [&](Block block) {
        return ((settings.blocks >> static_cast<unsigned>(block)) & 1U) != 0;
    };
    out.text("LFST", has(Block::tag) ? 4 : 0);
    out.whole(settings.identifier.value_or(0), has(Block::identifier) ? 4 : 0);
    out.whole(frame.milliseconds(), has(Block::time) ? 4 : 0);
    if (has(Block::motion)) {
        write_motion(frame, out);
    }
    if (has(Block::inputs)) {
        out.real("throttle", motion.throttle);
        out.real("brake", motion.brake);
        out.real("steering", motion.rim_angle);
        out.real("clutch", motion.clutch);
        out.real("handbrake", motion.parking_brake);
    }
    if (has(Block::drive)) {
        out.whole(frame.gear(2), 1);
        out.zeros(3);
        out.real("engine_speed", motion.engine_speed);
        out.real("full_load_torque", motion.full_load_torque);
    }
    if (has(Block::distance)) {
        out.real("lap_distance", motion.distance);
        out.real("distance", motion.distance);
    }
    for (std::size_t place = 0; has(Block::wheels) && place < motion.wheels.size(); ++place) {
        write_wheel(motion.wheels[place], place, out);
    }
    if (has(Block::steering_torque)) {
        out.real("steering_torque", motion.rim_torque);
        out.zeros(4);
    }
}

void write_outgauge(const TelemetryFrame& frame, ChannelWriter& out) {
    const MotionSample& motion = frame.sample.motion;
    const StatusSample& status = frame.sample.status;
    unsigned fitted = 0;
    unsigned lit = 0;
    for (const auto& [lamp, on] :
         {std::pair{Lamp::shift, motion.engine_speed > shift_lamp_share * frame.facts.top_speed},
          {Lamp::handbrake, motion.parking_brake > 0.05},
          {Lamp::limiter, status.limiter_active},
          {Lamp::traction, status.traction_active},
          {Lamp::oil, !status.engine_running},
          {Lamp::battery, !status.engine_running},
          {Lamp::abs, status.abs_active}}) {
        fitted |= 1U << static_cast<unsigned>(lamp);
        lit |= (on ? 1U : 0U) << static_cast<unsigned>(lamp);
    }
    out.whole(frame.milliseconds(), 4);
    out.text("DRV", 4);
    out.whole(prefers_km_and_bar, 2);
    out.whole(frame.gear(2), 1);
    out.zeros(1); // player
    out.real("speed", motion.speed);
    out.real("engine_speed", motion.engine_speed / rpm);
    out.zeros(8); // boost, coolant
    out.real("fuel", 1);
    out.zeros(8); // oil pressure and temperature
    out.whole(fitted, 4);
    out.whole(lit, 4);
    out.real("throttle", motion.throttle);
    out.real("brake", motion.brake);
    out.real("clutch", motion.clutch);
    out.zeros(32); // two displays
    out.whole(frame.settings.identifier.value_or(0), frame.settings.identifier ? 4 : 0);
}

} // namespace driveloop
