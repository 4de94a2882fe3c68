#include "config/reader/world_reader.h"

#include "config/reader/bodies/shapes.h"
#include "config/reader/fault/fault_reader.h"
#include "config/reader/ground/soil_reader.h"
#include "config/reader/run_reader.h"
#include "config/reader/scenario/path_reader.h"
#include "config/reader/vehicle/parts.h"

namespace driveloop {

WorldSettings read_world(const Section& root, std::vector<SignalInfo> port_signals) {
    WorldSettings world{.ground = read_ground(root.section("ground")),
                        .vehicle = read_vehicle(root.section("vehicle"))};
    for (const Section& unit : unit_sections(root.section("vehicle"))) {
        read_body_shapes(unit);
    }
    check_wheels_on_soil(root.section("ground"), world.ground.soil, axle_tyres(world.vehicle));
    world.step = root.section("run").value_or("step", world.step, Quantity::time, step_range);
    const Section start = root.section("start");
    world.start = {.x = start.value_or("x", world.ground.start.x, Quantity::length, {-1e8, 1e8}),
                   .y = start.value_or("y", world.ground.start.y, Quantity::length, {-1e8, 1e8}),
                   .heading =
                       start.value_or("heading", world.ground.start.heading, Quantity::angle, {-100, 100}),
                   .speed = start.value_or("speed", 0, Quantity::speed, {-150, 150}),
                   .lateral_speed = start.value_or("lateral_speed", 0, Quantity::speed, {-150, 150}),
                   .yaw_rate = start.value_or("yaw_rate", 0, Quantity::angular_speed, {-20, 20})};
    world.platform = read_platform(root.section("rig").section("platform"));
    world.animations = read_animations(root);
    world.port_signals = std::move(port_signals);
    read_bench(root, world);
    return world;
}

PlatformSettings read_platform(const Section& platform) {
    PlatformSettings settings;
    const Section section = platform.section("washout");
    WashoutSettings& washout = settings.washout;
    const auto frequency = [&](std::string_view key, double& value) {
        value = section.value_or(key, value, Quantity::angular_speed, {0.05, 50});
    };
    washout.force_gain = section.value_or("force_gain", washout.force_gain, Quantity::number, {0, 2});
    washout.rate_gain = section.value_or("rate_gain", washout.rate_gain, Quantity::number, {0, 2});
    frequency("surge_frequency", washout.translation_frequency.x);
    frequency("sway_frequency", washout.translation_frequency.y);
    frequency("heave_frequency", washout.translation_frequency.z);
    frequency("surge_tilt_frequency", washout.surge_tilt_frequency);
    frequency("sway_tilt_frequency", washout.sway_tilt_frequency);
    frequency("rotation_frequency", washout.rotation_frequency);
    washout.tilt_rate = section.value_or("tilt_rate", washout.tilt_rate, Quantity::angular_speed, {0, 1});

    for (std::size_t i = 0; i < pose_names.size(); ++i) {
        const Section axis = platform.section(pose_names[i]);
        const bool linear = i < 3;
        AxisLimits& limits = settings.limits[i];
        if (axis.has("travel")) {
            const auto travel =
                axis.values("travel", linear ? Quantity::length : Quantity::angle, any_value, 2);
            if (travel[0] > 0 || travel[1] < 0) {
                axis.refuse("travel", "the travel does not include the neutral pose",
                            "Give [lowest, highest], on either side of 0.");
            }
            limits.low = travel[0];
            limits.high = travel[1];
        }
        limits.speed = axis.value_or("speed", limits.speed,
                                     linear ? Quantity::speed : Quantity::angular_speed, positive);
        limits.acceleration =
            axis.value_or("acceleration", limits.acceleration,
                          linear ? Quantity::acceleration : Quantity::angular_accel, positive);
    }
    return settings;
}

} // namespace driveloop
