#include "drivers/telemetry/game_formats.h"
#include "rt_core/math/rotation.h"

namespace driveloop {
namespace {

/// X left, Y rearward, Z up.
Vec3 game_axes(const Vec3& iso) noexcept {
    return {iso.y, -iso.x, iso.z};
}

void write_rotation(std::string_view group, const Vec3& iso, ChannelWriter& out) {
    out.real({group, "roll"}, iso.x);
    out.real({group, "pitch"}, iso.y);
    out.real({group, "yaw"}, iso.z);
}

} // namespace

void write_motionsim(const TelemetryFrame& frame, ChannelWriter& out) {
    const MotionSample& motion = frame.sample.motion;
    out.text("BNG1", 4);
    out.vector("position", game_axes(motion.position));
    out.vector("velocity", game_axes(frame.in_frame(motion.velocity, frame.settings.velocity_in_body)));
    out.vector("acceleration", game_axes(frame.acceleration()));
    out.vector("up", game_axes(motion.attitude.z));
    write_rotation("angle", to_angles(motion.attitude), out);
    write_rotation("angular_velocity", motion.angular_velocity, out);
    write_rotation("angular_acceleration", motion.angular_acceleration, out);
}

} // namespace driveloop
