#include "config/reader/world_reader.h"

#include "config/reader/appearance/appearance.h"
#include "config/reader/bodies/scene_reader.h"
#include "config/reader/fault/fault_reader.h"
#include "config/reader/ground/soil_reader.h"
#include "config/reader/run_reader.h"
#include "config/reader/scenario/path_reader.h"
#include "config/reader/vehicle/parts.h"
#include "rt_core/lesson/examiner.h"

namespace driveloop {

WorldSettings read_world(const Section& root, std::vector<SignalInfo> port_signals) {
    WorldSettings world{.ground = read_ground(root.section("ground")),
                        .vehicle = read_vehicle(root.section("vehicle"))};
    check_wheels_on_soil(root.section("ground"), world.ground.soil, axle_tyres(world.vehicle));
    world.step = root.section("run").value_or("step", world.step, Quantity::time, step_range);
    world.start = read_start(root.section("start"), world.ground.start);
    world.platform = read_platform(root.section("rig").section("platform"));
    world.animations = read_animations(root);
    read_scene(root, world);
    read_appearance(root); // only a view has a use for it, but its mistakes are found here
    world.port_signals = std::move(port_signals);
    if (root.has("lesson")) {
        std::ranges::copy(lesson_signals(), std::back_inserter(world.port_signals));
    }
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
