#include "drivers/telemetry/game_formats.h"

namespace driveloop {
namespace {

constexpr double zero_celsius = 273.15; // K

/// X right, Y up, Z forward, for a vehicle with no heading.
Vec3 game_axes(const Vec3& iso) noexcept {
    return {-iso.y, iso.z, iso.x};
}

} // namespace

void write_codemasters(const TelemetryFrame& frame, ChannelWriter& out) {
    const MotionSample& motion = frame.sample.motion;
    const StatusSample& status = frame.sample.status;
    out.fixed(frame.sample.time);
    out.fixed(frame.sample.time); // of the lap
    out.real("lap_distance", motion.distance);
    out.real("distance", motion.distance);
    out.vector("position", game_axes(motion.position));
    out.real("speed", motion.speed);
    out.vector("velocity", game_axes(frame.in_frame(motion.velocity, frame.settings.velocity_in_body)));
    out.vector("sideways", game_axes(-motion.attitude.y));
    out.vector("forward", game_axes(motion.attitude.x));
    out.wheels("suspension_position", motion, [](const WheelSample& wheel) { return 1e3 * wheel.travel; });
    out.wheels("suspension_velocity", motion,
               [](const WheelSample& wheel) { return 1e3 * wheel.travel_rate; });
    out.wheels("wheel_speed", motion, &WheelSample::surface_speed);
    out.real("throttle", motion.throttle);
    out.real("steering", -motion.steering);
    out.real("brake", motion.brake);
    out.real("clutch", motion.clutch);
    out.fixed(frame.gear(1));
    out.real(ChannelName{"acceleration", "lateral"}, -frame.acceleration().y / standard_gravity);
    out.real(ChannelName{"acceleration", "longitudinal"}, frame.acceleration().x / standard_gravity);
    out.zeros(4); // lap
    out.real("engine_speed", motion.engine_speed / rpm / 10);
    out.zeros(20); // display support, race position, KERS and its maximum, DRS
    out.fixed(as_number(status.traction_active));
    out.fixed(as_number(status.abs_active));
    out.real("fuel", 1);
    out.real("tank", 1);
    out.zeros(16); // in the pit, sector, two sector times
    out.wheels("brake_temperature", motion,
               [](const WheelSample& wheel) { return wheel.brake_temperature - zero_celsius; });
    out.zeros(32); // four tyre pressures, laps done, laps, track length, last lap
    out.real("top_engine_speed", frame.facts.top_speed / rpm / 10);
    out.real("idle_speed", frame.facts.idle_speed / rpm / 10);
    out.fixed(frame.facts.gears);
}

} // namespace driveloop
