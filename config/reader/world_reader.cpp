#include "config/reader/world_reader.h"

#include "config/reader/appearance/appearance.h"
#include "config/reader/bodies/scene_reader.h"
#include "config/reader/fault/fault_reader.h"
#include "config/reader/ground/soil_reader.h"
#include "config/reader/platform/motion_reader.h"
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
    return {std::make_shared<const MotionSettings>(read_motion(platform))};
}

} // namespace driveloop
