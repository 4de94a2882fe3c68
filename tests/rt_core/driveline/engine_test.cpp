#include "tests/support/drive.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

TEST(Engine, AFullTableIsFollowedAndGoverned) {
    Drive drive(
        world_of("truck", {"vehicle.engine.table_throttles=[0, 0.5, 1]",
                           "vehicle.engine.table=[[600 rpm, -40, 300, 700], [2600 rpm, -100, 200, 700]]"}),
        {{"driver.selector", 1}, {"driver.brake", 1}, {"driver.throttle", 0.75}});
    drive.run(6);
    EXPECT_NEAR(drive["engine.torque"], 500 - 50 * (drive["engine.speed"] / rpm - 600) / 2000, 0.1);
    drive.set({{"driver.selector", 0}, {"driver.throttle", 1}});
    drive.run(6);
    EXPECT_NEAR(drive["engine.speed"] / rpm, 2600, 1);
    drive.set("driver.throttle", 0);
    drive.run(15);
    EXPECT_NEAR(drive["engine.speed"] / rpm, 600, 3);
}

TEST(Engine, AnswersThePedalWithItsLag) {
    Drive drive(
        world_of("truck", {"vehicle.engine.table_throttles=[0, 1]",
                           "vehicle.engine.table=[[600 rpm, 0, 900], [2600 rpm, 0, 900]]", "start.speed=20"}),
        {{"driver.selector", 1}});
    drive.set("driver.throttle", 0.5);
    drive.run(0.25);
    EXPECT_NEAR(drive["engine.torque"], 450 * (1 - std::exp(-1)), 0.5);
}

TEST(Engine, BurnsItsRatedFuelAtPeakTorqueAndNoneOnOverrun) {
    Drive drive(world_of("truck", {"vehicle.converter.scale=1.291"}),
                {{"driver.selector", 1}, {"driver.brake", 1}, {"driver.throttle", 1}});
    drive.run(6);
    ASSERT_NEAR(drive["engine.speed"] / rpm, 1400, 5);
    EXPECT_NEAR(drive["engine.fuel_rate"] * 3.6e9 / (drive["engine.torque"] * drive["engine.speed"]), 205,
                0.5);
    Drive coasting(world_of("truck", {"start.speed=22"}), {{"driver.selector", 1}});
    coasting.run(3);
    EXPECT_NEAR(coasting["engine.fuel_used"], 0, 1e-7);
}

TEST(Engine, ItsBrakeWorksInStagesWithThePedalUp) {
    Drive drive(world_of("truck", {"start.speed=20", "ground.grade=-0.03"}), {{"driver.selector", 1}});
    const auto share_at = [&](const InputValues& inputs) {
        drive.set(inputs);
        drive.run(1.5);
        return drive["engine.brake_torque"] /
               Curve({800, 1500, 2500}, {40, 190, 380})(drive["engine.speed"] / rpm);
    };
    EXPECT_NEAR(share_at({{"driver.engine_brake", 0.4}}), 0.5, 0.01);
    EXPECT_NEAR(share_at({{"driver.engine_brake", 0.9}}), 1, 0.01);
    EXPECT_NEAR(share_at({{"driver.throttle", 0.1}}), 0, 0.01);
}

TEST(Pedals, OnePedalIsSplitBetweenRetarderAndBrakes) {
    Drive drive(world_of("truck",
                         {"vehicle.pedals.brake_to_retarder=[[0, 0], [0.5, 1]]",
                          "vehicle.pedals.brake=[[0.5, 0], [1, 1]]", "start.speed=20", "ground.grade=-0.1"}));
    drive.set("driver.brake", 0.25);
    drive.run(3);
    EXPECT_NEAR(drive["retarder.torque"], 800, 5);
    EXPECT_EQ(drive["wheel.1L.brake_pressure"], 0);
    drive.set("driver.brake", 0.55);
    drive.run(2);
    EXPECT_NEAR(drive["wheel.1L.brake_pressure"], 0.7 * bar, 100);
}

TEST(Retarder, FollowsAPolynomialInStagesOnEitherSide) {
    for (const std::string side : {"engine", "wheels"}) {
        Drive drive(
            world_of("truck", {"vehicle.retarder.side=" + side, "vehicle.retarder.polynomial=[100, 200, 50]",
                               "vehicle.retarder.polynomial_speed=1000 rpm", "vehicle.retarder.stages=4",
                               "start.speed=20", "ground.grade=-0.06"}),
            {{"driver.selector", 1}, {"driver.retarder", 0.7}});
        drive.run(4);
        const double x =
            drive[side == "engine" ? "gearbox.input_speed" : "gearbox.output_speed"] / (1000 * rpm);
        EXPECT_NEAR(drive["retarder.torque"], 0.75 * (100 + 200 * x + 50 * x * x), 0.5) << side;
    }
}

TEST(Retarder, DeratesToWhatItsCoolingCarriesAway) {
    Drive drive(world_of("truck", {"start.speed=20", "ground.grade=-0.15", "vehicle.retarder.cooling=1000",
                                   "vehicle.axle.1.brake_heat_capacity=1e9",
                                   "vehicle.axle.2.brake_heat_capacity=1e9", "run.step=0.004"}),
                {{"driver.retarder", 1}});
    drive.run(120, [&] { drive.set("driver.brake", clamp01(0.05 * (drive["body.speed"] - 18))); });
    const double power = drive["retarder.torque"] * drive["gearbox.output_speed"];
    EXPECT_NEAR(power / (1000 * (drive["retarder.temperature"] - zero_celsius - 85)), 1, 0.02);
    EXPECT_LT(power, 85e3);
}

TEST(Retarder, IsCutOutBeforeItLocksTheWheelsOnIce) {
    for (const double abs_off : {0.0, 1.0}) {
        Drive drive(world_of("truck", {"start.speed=20", "ground.friction=0.12"}),
                    {{"driver.retarder", 1}, {"abs.off", abs_off}, {"esp.off", 1}});
        EXPECT_EQ(drive.peak("wheel.2L.slip", 8) > 0.4, abs_off == 1);
    }
}

TEST(Motor, KeepsToItsTorqueAndPowerAndReverses) {
    Drive drive(world_of("car_electric", {"ground.friction=1.5"}),
                {{"traction.off", 1}, {"driver.selector", 1}, {"driver.throttle", 1}});
    drive.run(1);
    EXPECT_NEAR(drive["engine.torque"], 310, 0.01);
    drive.run(6);
    EXPECT_NEAR(drive["engine.torque"] * drive["engine.speed"], 150e3, 100);
    EXPECT_NEAR(drive["battery.power"], 150e3 / 0.9, 100);
    drive.run(60);
    EXPECT_NEAR(drive["engine.speed"] / (16000 * rpm), 1.015, 0.015);
    Drive backing(world_of("car_electric"), {{"driver.selector", -1}, {"driver.throttle", 0.4}});
    backing.run(3);
    EXPECT_LT(backing["body.vx"], -2);
}

TEST(Motor, RegenerationTakesOverBrakingWithoutChangingThePedalsFeel) {
    const auto stop = [](const std::string& limit) {
        Drive drive(world_of("car_electric", {"start.speed=20", "vehicle.motor.coasting_regeneration=0",
                                              "vehicle.motor.regeneration_limit=" + limit}),
                    {{"driver.selector", 1}});
        drive.set("driver.brake", 0.15);
        drive.run(15);
        EXPECT_LT(drive["body.speed"], 1e-3);
        return drive;
    };
    const Drive blended = stop("1.5");
    const Drive friction_only = stop("0");
    EXPECT_NEAR(blended["body.distance"] / friction_only["body.distance"], 1, 0.05);
    EXPECT_LT(blended["energy.brakes"], 0.4 * friction_only["energy.brakes"]);
    EXPECT_NEAR(blended["battery.energy_used"], -0.9 * blended["energy.engine_braking"], 500);
}

TEST(Ledger, EachEntryMatchesItsClosedForm) {
    Drive drive(world_of("truck", {"start.speed=20", "ground.grade=0.02"}),
                {{"driver.selector", 1}, {"cruise.speed", 20}});
    const double height = drive["body.z"];
    drive.run(100);
    const double distance = drive["body.distance"];
    EXPECT_NEAR(drive["energy.air"] / (0.5 * 1.2 * 5.3 * square(distance / 100) * distance), 1, 0.005);
    EXPECT_NEAR(drive["energy.height"] / (12000 * standard_gravity * (drive["body.z"] - height)), 1, 1e-4);
    EXPECT_NEAR(drive["energy.gears"] / drive["energy.engine"], 1 - 0.96 * 0.96, 0.002);
    EXPECT_NEAR(drive["energy.tyres"] / (0.00715 * 12000 * standard_gravity * distance), 1.01, 0.03);
}

} // namespace
} // namespace driveloop
