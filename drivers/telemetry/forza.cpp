#include "drivers/telemetry/game_formats.h"
#include "rt_core/math/rotation.h"

namespace driveloop {
namespace {

/// X right, Y up, Z forward, which is left-handed.
Vec3 game_axes(const Vec3& iso) noexcept {
    return {-iso.y, iso.z, iso.x};
}

/// The mirror turns a rotation round: nose down, nose right and right side up are positive.
Vec3 game_rotation(const Vec3& iso) noexcept {
    return -game_axes(iso);
}

/// 0 front, 1 rear, 2 all.
int drive_of(const TelemetryVehicle& facts) noexcept {
    const bool front = !facts.wheels.empty() && facts.wheels.front().driven;
    const auto driven = std::ranges::count(facts.wheels, true, &TelemetryWheel::driven);
    return !front ? 1 : driven > 2 ? 2 : 0;
}

void write_sled(const TelemetryFrame& frame, ChannelWriter& out) {
    const MotionSample& motion = frame.sample.motion;
    const Vec3 angles = game_rotation(to_angles(motion.attitude));
    out.whole(frame.sample.status.driving ? 1 : 0, 4);
    out.whole(frame.milliseconds(), 4);
    out.real("top_engine_speed", frame.facts.top_speed / rpm);
    out.real("idle_speed", frame.facts.idle_speed / rpm);
    out.real("engine_speed", motion.engine_speed / rpm);
    out.vector("acceleration", game_axes(frame.acceleration()));
    out.vector("velocity", game_axes(motion.velocity));
    out.vector("angular_velocity", game_rotation(motion.angular_velocity));
    out.real("yaw", angles.y);
    out.real("pitch", angles.x);
    out.real("roll", angles.z);
    out.wheels("compression", motion, &WheelSample::compression);
    out.wheels("slip", motion, [](const WheelSample& wheel) { return wheel.slip / nominal_peak_slip; });
    out.wheels("wheel_speed", motion, &WheelSample::speed);
    out.zeros(48); // rumble strips, puddles, surface rumble
    out.wheels("slip_angle", motion,
               [](const WheelSample& wheel) { return wheel.slip_angle / nominal_peak_slip_angle; });
    out.wheels("combined_slip", motion, combined_slip);
    out.wheels("suspension_position", motion, &WheelSample::travel);
    out.whole(frame.settings.identifier.value_or(0), 4);
    out.zeros(8); // class, performance index
    out.whole(drive_of(frame.facts), 4);
    out.whole(frame.sample.status.cylinders, 4);
}

void write_dash(const TelemetryFrame& frame, ChannelWriter& out) {
    const MotionSample& motion = frame.sample.motion;
    out.vector("position", game_axes(motion.position));
    out.real("speed", motion.speed);
    out.real("power", motion.engine_speed * motion.engine_torque);
    out.real("torque", motion.engine_torque);
    out.zeros(20); // four tyre temperatures, boost
    out.real("fuel", 1);
    out.real("distance", motion.distance);
    out.zeros(8);                 // best and last lap
    out.fixed(frame.sample.time); // of the lap
    out.fixed(frame.sample.time);
    out.zeros(3); // lap, race position
    out.rounded({"throttle"}, 255 * motion.throttle, 0, 255, 1);
    out.rounded({"brake"}, 255 * motion.brake, 0, 255, 1);
    out.rounded({"clutch"}, 255 * motion.clutch, 0, 255, 1);
    out.rounded({"handbrake"}, 255 * motion.parking_brake, 0, 255, 1);
    out.whole(frame.gear(1), 1);
    out.rounded({"steering"}, -127 * motion.steering, -127, 127, 1);
    out.zeros(2); // driving line, braking hint
}

} // namespace

// Receivers tell the variants apart by their lengths.
void write_forza(const TelemetryFrame& frame, ChannelWriter& out) {
    const TelemetryFormat format = frame.settings.format;
    write_sled(frame, out);
    if (format != TelemetryFormat::forza_sled) {
        out.zeros(format == TelemetryFormat::forza_horizon ? 12 : 0);
        write_dash(frame, out);
        out.zeros(format == TelemetryFormat::forza_horizon ? 1 : 0);
        out.zeros(format == TelemetryFormat::forza_2023 ? 20 : 0); // tyre wear, track
    }
}

} // namespace driveloop
