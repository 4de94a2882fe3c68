#include "io/text/problems.h"
#include "tests/support/drive.h"

#include <gmock/gmock.h>

namespace driveloop {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const InputValues clutch_down{{"driver.selector", 1}, {"driver.clutch", 1}};
const InputValues flat_out{{"driver.selector", 1}, {"driver.throttle", 1}};

TEST(Manual, StallsOnADroppedClutchAndRestartsOnTheStarter) {
    Drive drive(world_of("truck_manual"), clutch_down);
    drive.run(1);
    drive.set("driver.clutch", 0);
    drive.run(4);
    EXPECT_EQ(drive["engine.running"], 0);
    EXPECT_LT(std::abs(drive["engine.speed"]), 1e-3);
    drive.set({{"driver.clutch", 1}, {"driver.starter", 1}});
    drive.run(1.5);
    drive.set("driver.starter", 0);
    drive.run(5);
    EXPECT_NEAR(drive["engine.speed"], 600 * rpm, 5 * rpm);
}

TEST(Manual, DoesNotStallIfToldNotTo) {
    Drive drive(world_of("truck_manual", {"vehicle.engine.can_stall=false"}), clutch_down);
    drive.set("driver.clutch", 0);
    drive.run(15);
    EXPECT_NEAR(drive["body.speed"], 600 * rpm * 0.421 / (3.6 * 4.3), 0.03);
}

/// Lets the clutch in over three seconds, and gives how far the truck rolled back.
double hill_start(Drive& drive, const std::string& brake, double released_at) {
    double least = 0;
    drive.run(8, [&] {
        drive.set({{"driver.throttle", 0.3}, {"driver.clutch", clamp01(0.8 - drive.time() / 5)}});
        drive.set(brake, as_number(drive.time() < released_at));
        least = std::min(least, drive["body.x"]);
    });
    return -least;
}

TEST(Manual, StartsOnTwelvePercentWithoutRollingBack) {
    const WorldSettings hill = world_of("truck_manual", {"ground.grade=0.12"});
    const auto waiting = [&](const std::string& brake, double hill_hold_off) {
        return Drive(
            hill,
            {{"driver.selector", 1}, {"driver.clutch", 1}, {brake, 1}, {"hill_hold.off", hill_hold_off}});
    };
    Drive on_the_lever = waiting("driver.parking_brake", 1);
    EXPECT_LT(hill_start(on_the_lever, "driver.parking_brake", 1.7), 0.005);
    EXPECT_GT(on_the_lever["body.vx"], 1.5);
    Drive held = waiting("driver.brake", 0);
    EXPECT_LT(hill_start(held, "driver.brake", 0.1), 0.005);
    EXPECT_GT(held["body.vx"], 1.5);
    Drive unheld = waiting("driver.brake", 1);
    EXPECT_GT(hill_start(unheld, "driver.brake", 0.1), 0.3);
}

TEST(Manual, ASlippingClutchPassesItsCapacityAndHeatsByItsSlip) {
    Drive drive(
        world_of("truck_manual", {"vehicle.clutch.heat_capacity=9000", "vehicle.clutch.cooling=0"}),
        {{"driver.selector", 1}, {"driver.clutch", 1}, {"driver.brake", 1}, {"driver.throttle", 0.5}});
    drive.run(1);
    drive.set("driver.clutch", 0.425);
    drive.run(3);
    EXPECT_NEAR(drive["clutch.torque"], 1500 * 0.25, 1e-6);
    const double before = drive["clutch.temperature"];
    drive.run(5);
    EXPECT_NEAR(drive["clutch.temperature"] - before, 5 * 375 * drive["engine.speed"] / 9000, 0.3);
    drive.run(40);
    EXPECT_LT(drive["clutch.torque"], 0.8 * 375) << "it fades";
}

TEST(Manual, AGearGoesInOnlyOnceItsSpeedsMatch) {
    Drive drive(world_of("truck_manual", {"start.speed=10"}), {{"driver.gear", 3}, {"driver.throttle", 0.6}});
    drive.run(1);
    drive.set("driver.gear", 5);
    drive.run(2);
    EXPECT_EQ(drive["gearbox.shifting"], 1) << "the clutch is still in";
    drive.set("driver.clutch", 1);
    drive.run(0.8);
    EXPECT_EQ(drive["gearbox.shifting"], 0);
    EXPECT_NEAR(drive["gearbox.input_speed"], drive["gearbox.output_speed"], 1e-6);
}

const Overrides twelve_speed{
    "vehicle.gearbox.type=automated",
    "vehicle.gearbox.ratios=[14.93, 11.64, 9.02, 7.04, 5.64, 4.4, 3.39, 2.65, 2.05, 1.6, 1.28, 1.0]",
    "vehicle.differential.rear.ratio=4.02",
    "vehicle.shifts.up=1900 rpm",
    "vehicle.shifts.down=900 rpm",
    "vehicle.shifts.quick_up=2200 rpm",
    "vehicle.shifts.quick_down=1100 rpm",
    "vehicle.shifts.max_skipped=2"};

TEST(Automated, BreaksTractionForEachShiftAndSkipsGears) {
    Drive drive(world_of("truck_manual", twelve_speed), flat_out);
    std::vector<double> gears{drive["gearbox.gear"]};
    double gap = 0;
    drive.run(40, [&] {
        gap += drive.time() > 1 && drive["clutch.torque"] < 100 ? 0.001 : 0;
        if (drive["gearbox.gear"] != gears.back()) {
            gears.push_back(drive["gearbox.gear"]);
        }
    });
    const auto shifts = static_cast<double>(gears.size() - 1);
    EXPECT_TRUE(std::ranges::is_sorted(gears));
    EXPECT_LT(shifts, gears.back() - gears.front());
    EXPECT_NEAR(gap / shifts, 0.8, 0.15);
    EXPECT_GT(drive["body.speed"], 20);
    drive.set({{"driver.throttle", 0}, {"driver.brake", 1}});
    drive.run(10);
    EXPECT_EQ(drive["engine.running"], 1);
}

TEST(Sticking, ClutchLockUpAndDifferentialsDoNotSlipAtAnOverallRatioOfSixty) {
    Drive manual(world_of("truck_manual",
                          {"vehicle.differential.rear.ratio=8.889", "ground.grade=0.3", "start.speed=1"}),
                 {{"driver.gear", 1}, {"driver.throttle", 1}});
    manual.run(1);
    EXPECT_LT(manual.peak("clutch.slip", 10), 1e-6);

    Drive locked(
        world_of("offroad_4x4",
                 {"vehicle.transfer_case.low_range=3.29", "vehicle.lock_up.from_gear=1", "ground.grade=0.3",
                  "start.speed=1.3"},
                 "split_friction"),
        {{"driver.gear", 1}, {"driver.throttle", 1}, {"driver.low_range", 1}, {"driver.diff_lock", 1}});
    locked.run(2);
    double slip = 0;
    locked.run(10, [&] {
        for (std::size_t w = 0; w < 4; ++w) {
            slip = std::max(slip,
                            std::abs(locked["engine.speed"] - 3.74 * 3.29 * 4.88 * locked.wheel(w, "speed")));
        }
    });
    EXPECT_LT(slip, 1e-4);
    EXPECT_GT(locked["body.vx"], 1.5);
    EXPECT_EQ(locked["solver.capped"], 0);
}

TEST(Differential, ALockSlipsAtItsCapacityAndALimitedSlipKeepsItsBias) {
    const Overrides common{"ground.patch.ice.friction=0.05", "vehicle.traction.enabled=false",
                           "vehicle.esp.enabled=false",      "vehicle.differential.rear.efficiency=1",
                           "vehicle.gearbox.efficiency=1",   "vehicle.tyre.drive.rolling_resistance=0"};
    const auto forces_with = [&](Overrides overrides) {
        overrides.insert(overrides.end(), common.begin(), common.end());
        Drive drive(world_of("truck", overrides, "split_friction"),
                    {{"driver.gear", 1}, {"driver.throttle", 1}, {"driver.diff_lock", 1}});
        drive.run(4);
        EXPECT_EQ(drive["differential.rear.locked"], 0);
        return std::pair{drive["wheel.2L.fx"], drive["wheel.2R.fx"]};
    };
    const auto [icy, dry] = forces_with(
        {"vehicle.differential.rear.type=limited_slip", "vehicle.differential.rear.bias_ratio=3"});
    EXPECT_NEAR(dry / icy, 3, 0.1);
    const auto [slipping, gripping] =
        forces_with({"vehicle.differential.rear.type=lockable", "vehicle.differential.rear.lock_torque=500"});
    EXPECT_NEAR((gripping - slipping) * 0.421, 2 * 500, 30);
}

TEST(Differential, TheCentreSplitsTorqueAndHubsMultiplyIt) {
    Drive drive(world_of("offroad_4x4",
                         {"vehicle.differential.centre.split=0.3", "vehicle.differential.front.hub_ratio=2",
                          "vehicle.differential.rear.hub_ratio=2", "vehicle.tyre.front.rolling_resistance=0",
                          "vehicle.tyre.rear.rolling_resistance=0", "ground.grade=0.2"}),
                {{"driver.gear", 1}, {"driver.throttle", 1}});
    drive.run(15);
    EXPECT_NEAR(drive["wheel.1L.fx"] / drive["wheel.2L.fx"], 0.3 / 0.7, 0.005);
    EXPECT_NEAR(drive["gearbox.output_speed"] / drive["wheel.2L.speed"], 2 * 4.88, 0.05);
}

TEST(Differential, LowRangeWaitsForACrawl) {
    Drive drive(world_of("offroad_4x4", {"start.speed=8"}));
    drive.set({{"driver.low_range", 1}, {"driver.brake", 0.2}});
    ASSERT_TRUE(drive.run_until(10, [&] { return drive["transfer_case.low_range"] == 1; }));
    EXPECT_LT(drive["body.speed"], 1);
}

TEST(Differential, ALoopOrAnUnconnectedPartIsRefusedByName) {
    const auto refusal = [](const std::string& change, const std::string& words) {
        EXPECT_THAT([&] { world_of("offroad_4x4", {change}); }, ThrowsMessage<BadInput>(HasSubstr(words)));
    };
    refusal("vehicle.differential.front.axle=2", "loop: axle 2 is driven by both front and rear");
    refusal("vehicle.differential.centre.outputs=[centre, rear]", "loop: centre drives itself");
    refusal("vehicle.remove=differential.centre", "rear is not connected");
    refusal("vehicle.differential.centre.outputs=[front, back]", "there is no [differential.back]");
}

TEST(Driveline, SpeedLossesAddTheirDrag) {
    const auto coasting = [](const Overrides& overrides) {
        WorldSettings world = world_of("truck", overrides);
        world.start.speed = 10;
        Drive drive(world);
        drive.run(2);
        return drive["energy.gears"] + drive["energy.retarder"];
    };
    const double plain = coasting({});
    const double work = 30 * 5.57 / 0.421 * 19.8; // 30 N·m at the output shaft over the 19.8 m rolled
    for (const std::string key : {"gearbox.drag", "differential.rear.drag", "retarder.idle_drag"}) {
        EXPECT_NEAR((coasting({"vehicle." + key + "=[[0, 30], [5000 rpm, 30]]"}) - plain) / work, 1, 0.1)
            << key;
    }
}

// With the wheels held, the engine and gearbox swing on the shaft at √(k / I).
TEST(Driveline, ACompliantShaftShuntsAtItsNaturalFrequency) {
    WorldSettings world =
        world_of("truck_manual", {"vehicle.propeller_shaft.damping=0", "run.step=0.0001", "start.speed=8",
                                  "vehicle.engine.response_lag=0", "vehicle.engine.table_throttles=[0, 1]",
                                  "vehicle.engine.table=[[600 rpm, 0, 300], [2600 rpm, 0, 300]]"});
    world.vehicle.unit.tyres[1].inertia = 1e4; // too heavy to join in
    Drive drive(world, {{"driver.gear", 3}});
    drive.set("driver.throttle", 1);
    std::vector<double> crossings;
    bool above = false;
    drive.run(1, [&] {
        const bool was_above = std::exchange(above, drive["gearbox.output_torque"] > 300 * 2.13);
        if (above && !was_above) {
            crossings.push_back(drive.time());
        }
    });
    ASSERT_GE(crossings.size(), 4);
    const double inertia = (2.0 + 0.12) * square(2.13) + 0.3;
    EXPECT_NEAR((crossings[3] - crossings[1]) / 2, 2 * math::pi * std::sqrt(inertia / 14000), 0.002);
}

TEST(Converter, StallsWhereItsKFactorSays) {
    for (const std::string given :
         {"vehicle.converter.stall_k_factor=47.9",
          "vehicle.converter.k_factor=[[0, 1.77, 47.9], [0.85, 1, 62], [0.97, 1, 150]]"}) {
        Drive drive(world_of("bus", {given, "vehicle.engine.full_load=[[600 rpm, 1200], [2200 rpm, 1200]]"}),
                    {{"driver.selector", 1}, {"driver.brake", 1}, {"driver.throttle", 1}});
        drive.run(6);
        EXPECT_NEAR(drive["engine.speed"] / rpm, 47.9 * std::sqrt(1200), 5);
    }
}

TEST(Shifting, LinesOverTorqueAndKickdownMoveTheShifts) {
    const auto first_upshift = [](double throttle) {
        Drive drive(
            world_of("truck", {"vehicle.remove=[shifts.quick_up, shifts.quick_down]",
                               "vehicle.shifts.lines=[[300, 650 rpm, 1300 rpm], [800, 650 rpm, 1900 rpm]]"}),
            {{"driver.selector", 1}, {"driver.throttle", throttle}});
        EXPECT_TRUE(drive.run_until(60, [&] { return drive["gearbox.gear"] == 2; }));
        return std::pair{drive["body.vx"] / 0.421 * 5.57 * 3.49 / rpm,
                         blend(1300, 1900, clamp01((drive["engine.demand"] - 300) / 500))};
    };
    for (const double throttle : {0.25, 0.6, 1.0}) {
        const auto [speed, line] = first_upshift(throttle);
        EXPECT_NEAR(speed, line, 30);
    }
    Drive drive(world_of("car", {"start.speed=27"}), {{"driver.selector", 1}, {"driver.throttle", 0.3}});
    ASSERT_EQ(drive["gearbox.gear"], 6);
    drive.set("driver.throttle", 1);
    drive.run(0.1);
    EXPECT_EQ(drive["gearbox.gear"], 3) << "the lowest gear whose quick downshift point it is above";
}

} // namespace
} // namespace driveloop
