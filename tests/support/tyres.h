#pragma once

#include "tests/support/drive.h"

#include <gtest/gtest.h>

namespace driveloop {

inline constexpr const char* sample_tir = DRIVELOOP_SOURCE_DIR "/tests/support/sample_tyre.tir";

/// Overrides that give every one of a shipped vehicle's tyres the same setting, such as "model=linear".
inline Overrides on_all_tyres(const std::string& vehicle, const std::string& setting, Overrides others = {}) {
    const Document document = load_setup({.vehicle = vehicle});
    for (const std::string& name : document.root().section("vehicle").section("tyre").keys()) {
        others.push_back(std::string("vehicle.tyre.").append(name).append(".").append(setting));
    }
    return others;
}

/// m that a braked vehicle moves on a 30 % slope in `seconds`, once it has had 10 s to come to rest.
inline double creep_on_slope(WorldSettings world, double heading, double seconds) {
    world.ground.grade = 0.3;
    world.start.heading = heading;
    Drive drive(world, {{"driver.brake", 1}, {"driver.parking_brake", 1}});
    drive.run(10);
    const double x = drive["body.x"];
    const double y = drive["body.y"];
    drive.run(seconds);
    return std::hypot(drive["body.x"] - x, drive["body.y"] - y);
}

/// Pulls away, turns, stops on locked wheels and reverses. The vehicle must have its ABS off.
inline void expect_to_drive(const WorldSettings& world) {
    Drive drive(world, {{"driver.selector", 1}, {"driver.throttle", 0.6}});
    ASSERT_TRUE(drive.run_until(30, [&] { return drive["body.vx"] > 12; }));
    drive.set({{"driver.throttle", 0.15}, {"driver.steering", 0.8}});
    drive.run(3);
    EXPECT_GT(drive["body.yaw_rate"], 0.05);
    EXPECT_LT(std::abs(drive["body.sideslip"]), 0.1);
    drive.set({{"driver.throttle", 0}, {"driver.steering", 0}});
    drive.run(1);
    drive.set({{"driver.brake", 1}, {"driver.parking_brake", 1}});
    EXPECT_LT(drive.peak("body.ax", 5), 1.6 * standard_gravity);
    drive.run(10);
    EXPECT_LT(drive.peak("body.speed", 1), 1e-3);
    drive.set({{"driver.brake", 0},
               {"driver.parking_brake", 0},
               {"driver.selector", -1},
               {"driver.throttle", 0.3}});
    EXPECT_TRUE(drive.run_until(15, [&] { return drive["body.vx"] < -2; }));
    EXPECT_LT(std::abs(drive["body.yaw_rate"]), 0.02);
}

} // namespace driveloop
