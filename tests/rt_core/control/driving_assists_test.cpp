#include "tests/support/drive.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

Drive launch(const std::string& vehicle, const std::string& ground, const std::string& friction, double off) {
    Drive drive(world_of(vehicle, {friction}, ground),
                {{"driver.selector", 1}, {"driver.throttle", 1}, {"traction.off", off}, {"esp.off", 1}});
    EXPECT_EQ(drive.peak("traction.active", 8), 1 - off);
    return drive;
}

TEST(TractionControl, UsesMoreOfTheIceThanSpinningWheelsDo) {
    for (const std::string vehicle : {"car", "truck", "car_electric"}) {
        Drive controlled = launch(vehicle, "flat", "ground.friction=0.2", 0);
        EXPECT_GT(controlled["body.vx"], 1.15 * launch(vehicle, "flat", "ground.friction=0.2", 1)["body.vx"])
            << vehicle;
        EXPECT_LT(controlled.peak("wheel.2L.slip", 2), 0.25) << vehicle;
    }
}

TEST(TractionControl, BrakesTheWheelOnIceSoThatTheOtherCanPull) {
    for (const std::string vehicle : {"car", "truck"}) {
        const std::string ice = "ground.patch.ice.friction=0.08";
        EXPECT_GT(launch(vehicle, "split_friction", ice, 0)["body.distance"],
                  2 * launch(vehicle, "split_friction", ice, 1)["body.distance"])
            << vehicle;
    }
}

TEST(TractionControl, GivesTheTorqueBackOnADryRoad) {
    for (const std::string vehicle : {"car", "car_electric"}) {
        EXPECT_GT(launch(vehicle, "flat", "ground.friction=0.9", 0)["body.distance"],
                  launch(vehicle, "flat", "ground.friction=0.9", 1)["body.distance"])
            << vehicle;
    }
}

TEST(Abs, FreesAWheelThatLocksOnMeetingIceAtAnySpeed) {
    for (const std::string vehicle : {"car", "truck", "bus"}) {
        for (int start = 36; start < 48; ++start) {
            Drive drive(world_of(vehicle, {"start.speed=17", "start.x=" + std::to_string(start)},
                                 "stepped_friction"));
            drive.set("driver.brake", 1);
            double last_rolling = 0;
            EXPECT_FALSE(drive.run_until(6,
                                         [&] {
                                             const bool locked = std::min(drive["wheel.1L.slip"],
                                                                          drive["wheel.2L.slip"]) < -0.9 &&
                                                                 drive["body.speed"] > 15 / 3.6;
                                             last_rolling = locked ? last_rolling : drive.time();
                                             return drive.time() - last_rolling > 0.5;
                                         }))
                << vehicle << " from " << start;
        }
    }
}

TEST(EngineDragControl, KeepsTheCarStraightInAStopOnWetIce) {
    Drive drive(world_of("car", {"start.speed=14", "ground.friction=0.1"}),
                {{"driver.selector", 1}, {"driver.steering", 0.005}});
    drive.set("driver.brake", 1);
    EXPECT_LT(drive.peak("body.sideslip", 14), 3 * degree);
}

TEST(Abs, StaysOutOfGentleBrakingAndItsDownshifts) {
    for (const std::string vehicle : {"car", "truck", "bus"}) {
        Drive drive(world_of(vehicle, {"start.speed=25"}),
                    {{"driver.selector", 1}, {"driver.brake", vehicle == "car" ? 0.07 : 0.16}});
        EXPECT_EQ(drive.peak("abs.active", 25), 0) << vehicle;
    }
}

TEST(Esp, DoesNotTakeABankedRoadForASlide) {
    for (const double steering : {0.0, 12 * degree}) {
        Drive drive(world_of("car", {"ground.cross_grade=0.15", "start.speed=20"}),
                    {{"driver.selector", 1}, {"driver.throttle", 0.25}});
        drive.run(1, [&] { drive.set("driver.steering", steering * drive.time()); });
        EXPECT_EQ(drive.peak("esp.active", 30), 0);
    }
}

TEST(RollStability, KeepsAHighLoadsWheelsDownInATighteningBend) {
    for (const double off : {0.0, 1.0}) {
        Drive drive(
            world_of("truck", {"vehicle.payload.cargo.cg=[-3.9, 0, 2.5]", "start.speed=18"}),
            {{"driver.selector", 1}, {"driver.throttle", 0.7}, {"roll_stability.off", off}, {"esp.off", 1}});
        const bool lifted = drive.run_until(10, [&] {
            drive.set("driver.steering", 30 * degree * drive.time());
            return drive["wheel.2L.load"] == 0;
        });
        EXPECT_EQ(lifted, off == 1);
    }
}

TEST(HillHold, LetsGoAfterItsTime) {
    Drive drive(world_of("car_electric", {"ground.grade=0.15"}),
                {{"driver.selector", 1}, {"driver.brake", 0.5}});
    drive.run(1);
    drive.set("driver.brake", 0);
    drive.run(2.4);
    EXPECT_EQ(drive["hill_hold.active"], 1);
    EXPECT_LT(drive["body.distance"], 0.003);
    drive.run(2);
    EXPECT_EQ(drive["hill_hold.active"], 0);
    EXPECT_LT(drive["body.vx"], -1);
}

TEST(Cruise, HoldsItsSpeedUpAndDownHillUntilTheBrakeCancelsIt) {
    for (const std::string vehicle : {"car", "truck", "car_electric"}) {
        Drive drive(world_of(vehicle, {"start.speed=15"}), {{"driver.selector", 1}, {"cruise.speed", 18}});
        for (const double grade : {0.0, 0.04, vehicle == "truck" ? -0.06 : -0.02}) {
            drive.set("road.grade", grade);
            drive.run(50);
            EXPECT_NEAR(drive["body.speed"], 18, 0.2) << vehicle << grade;
        }
        drive.set("driver.brake", 0.1);
        drive.run(0.1);
        drive.set("driver.brake", 0);
        EXPECT_EQ(drive.peak("cruise.active", 1), 0);
        drive.set("cruise.speed", 17);
        EXPECT_EQ(drive.peak("cruise.active", 0.1), 1);
    }
}

TEST(SpeedLimiter, HoldsAFlooredPedalToItsSpeed) {
    for (const std::string vehicle : {"car", "truck"}) {
        Drive drive(world_of(vehicle, {"vehicle.speed_limiter.speed=15"}),
                    {{"driver.selector", 1}, {"driver.throttle", 1}});
        // UN R89 allows an overshoot of 5 %.
        EXPECT_LT(drive.peak("body.speed", 60), 1.05 * 15) << vehicle;
        EXPECT_NEAR(drive["body.speed"], 15, 0.1);
        EXPECT_EQ(drive["speed_limiter.active"], 1);
        drive.set("speed_limiter.off", 1);
        EXPECT_GT(drive.peak("body.speed", 10), 18);
    }
}

} // namespace
} // namespace driveloop
