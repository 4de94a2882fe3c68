#include "rt_core/track/shear_patch.h"
#include "tests/support/bad_input.h"
#include "tests/support/drive.h"

#include <gtest/gtest.h>

#include <random>

namespace driveloop {
namespace {

// The M113's published figures.
constexpr double mass = 10400;
constexpr double weight = mass * standard_gravity;
constexpr double gauge = 2.16;
constexpr double width = 0.38;
constexpr double contact_length = 2.667;
constexpr double sprocket_radius = 0.242;
constexpr double lock = math::pi;

Drive tracked(const Overrides& overrides, const InputValues& inputs, const std::string& ground = "flat") {
    return Drive(world_of("tracked", overrides, ground), inputs);
}

Overrides operator+(Overrides first, const Overrides& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Holds a speed with the throttle and the brake, and a heading with the steering.
void creep(Drive& drive, double speed, double heading = 0) {
    const double lacking = speed - drive["track.1L.speed"] / 2 - drive["track.1R.speed"] / 2;
    drive.set("driver.throttle", clamp01(1.5 * lacking));
    drive.set("driver.brake", clamp01(-lacking - 0.2));
    drive.set("driver.steering", limited(5 * (heading - drive["body.yaw"]), lock));
}

/// Whether it gets to `x` and stands level there, at a walking pace.
bool crosses(const Overrides& ground, double x) {
    Drive drive = tracked(ground, {{"driver.selector", 1}});
    const bool arrived = drive.run_until(20, [&] {
        creep(drive, 1.2);
        return drive["body.x"] > x;
    });
    return arrived && std::abs(drive["body.pitch"]) < 0.05;
}

/// The diameter of the centre of gravity's circle at a walking pace.
double turning_diameter(Drive& drive) {
    drive.set({{"driver.selector", 1}, {"driver.throttle", 0.3}});
    drive.run(12);
    return 2 * drive["body.speed"] / drive["body.yaw_rate"];
}

TEST(ShearPatch, AddsUpToJanosiAndHanamotosIntegralOverTheTrack) {
    constexpr double modulus = 0.02;
    constexpr double belt_speed = 3;
    for (const std::size_t count : {2, 5, 12}) {
        for (const double slip : {0.002, 0.02, 0.1, 0.6}) {
            std::vector<ShearPatch> patches(count);
            const auto n = static_cast<double>(count);
            double share = 0;
            for (int step = 0; step < 4000; ++step) {
                Vec2 carried{};
                share = 0;
                for (ShearPatch& patch : patches) {
                    const Vec2 sliding{slip * belt_speed, 0};
                    share +=
                        patch.respond(sliding, belt_speed * n / contact_length, modulus, false, 1e-3, carried)
                            .share[0] /
                        n;
                    patch.advance(sliding, 1e-3);
                }
            }
            const double reach = slip * contact_length / modulus;
            EXPECT_NEAR(share / (1 - (1 - std::exp(-reach)) / reach), 1, 0.01) << count << " at " << slip;
        }
    }
}

TEST(Tracked, StandsLevelWithItsWeightOnItsRoadWheels) {
    Drive drive = tracked({}, {});
    EXPECT_NEAR(drive.wheel(0, "load") + drive.wheel(1, "load"), weight, 1e-3 * weight);
    drive.run(1);
    EXPECT_NEAR(drive["body.pitch"], 0, 1e-3);
    for (const char* wheel : {"1", "2", "3", "4", "5"}) {
        EXPECT_NEAR(drive[std::string("track.1R.road_wheel.") + wheel + ".load"], weight / 10,
                    0.003 * weight);
    }
    EXPECT_EQ(drive["track.1L.front.load"], 0);
}

TEST(Tracked, ShiftsUpToTheTopSpeedOfTheM113) {
    Drive drive = tracked({}, {{"driver.selector", 1}, {"driver.throttle", 1}});
    drive.run(80);
    EXPECT_NEAR(3.6 * drive["body.speed"], 64, 0.05 * 64);
    EXPECT_NEAR(drive["body.ax"], 0, 0.005);
    EXPECT_NEAR(drive["energy.residual"] / drive["energy.engine"], 0, 0.005);
}

TEST(Tracked, CoastsAgainstItsRunningGearAndTheAir) {
    Drive drive = tracked({"start.speed=15", "vehicle.differential.steering.efficiency=1"}, {});
    drive.run(2);
    const double lost = drive["energy.tyres"];
    const double distance = drive["body.distance"];
    drive.run(1);
    const double speed = drive["body.distance"] - distance;
    EXPECT_NEAR((drive["energy.tyres"] - lost) / speed / weight, 0.023 + 0.001 * speed, 0.0005);
}

TEST(Tracked, PullsAwayUpSixtyPercent) {
    Drive drive = tracked({"ground.grade=0.6"}, {{"driver.selector", 1}, {"driver.brake", 1}});
    drive.set("driver.throttle", 1);
    drive.run(1);
    drive.set("driver.brake", 0);
    drive.run(12);
    EXPECT_GT(drive["body.x"], 8);
    EXPECT_GT(drive["body.vx"], 1);
}

TEST(Tracked, DrivesAlongAThirtyPercentSideSlope) {
    Drive drive = tracked({"ground.cross_grade=0.3"}, {{"driver.selector", 1}});
    drive.run(20, [&] { creep(drive, 3, -0.1 * drive["body.y"]); });
    EXPECT_GT(drive["body.x"], 45);
    EXPECT_NEAR(drive["body.y"], 0, 0.5);
    EXPECT_GT(drive.wheel(0, "load"), 0.25 * weight);
}

TEST(Tracked, StandsStillOnSlopesUntilTheFrictionAngle) {
    const InputValues parked{{"driver.parking_brake", 1}};
    for (const auto& [ground, slope] : {std::pair{"flat", "ground.grade=0.6"},
                                        {"flat", "ground.cross_grade=0.3"},
                                        {"soft_field", "ground.grade=0.3"}}) {
        for (const char* step : {"run.step=0.001", "run.step=0.005"}) {
            Drive drive = tracked({slope, step, "start.heading=20 deg"}, parked, ground);
            drive.run(3);
            EXPECT_LT(drive["body.distance"], 1e-3) << ground << slope << step;
            EXPECT_LT(drive["body.speed"], 1e-5) << ground << slope << step;
        }
    }
    Drive holding = tracked({"ground.grade=0.39", "ground.friction=0.4"}, parked);
    holding.run(10);
    EXPECT_LT(holding["body.speed"], 1e-5);
    Drive sliding = tracked({"ground.grade=0.5", "ground.friction=0.4"}, parked);
    sliding.run(3);
    EXPECT_NEAR(sliding["body.speed"] / 3, standard_gravity * (0.5 - 0.4) / std::hypot(1, 0.5), 0.02);
}

TEST(Tracked, ClimbsTheStepOfTheM113ButNotAWall) {
    EXPECT_TRUE(crosses({"ground.step.s.x=4", "ground.step.s.height=0.61"}, 9));
    EXPECT_TRUE(crosses({"ground.step.s.x=4", "ground.step.s.height=0.61", "ground.step.s.length=6"}, 16));
    EXPECT_FALSE(crosses({"ground.step.s.x=4", "ground.step.s.height=1.8"}, 9));
}

TEST(Tracked, CrossesTheTrenchOfTheM113ButNotAWiderOne) {
    const Overrides trench{"ground.ditch.d.x=5", "ground.ditch.d.depth=2"};
    EXPECT_TRUE(crosses(trench + Overrides{"ground.ditch.d.length=1.7"}, 11));
    EXPECT_FALSE(crosses(trench + Overrides{"ground.ditch.d.length=3"}, 11));
}

TEST(Tracked, TurnsInTheDiameterOfTheM113WithItsDifferentialsRatio) {
    Drive drive = tracked({}, {{"driver.steering", lock}});
    EXPECT_NEAR(turning_diameter(drive), 7.9, 0.05 * 7.9);
    EXPECT_NEAR(drive.wheel(0, "speed") / drive.wheel(1, "speed"), 0.4, 1e-6);
    EXPECT_NEAR(drive["energy.residual"] / drive["energy.engine"], 0, 0.005);

    drive.set("driver.steering", -lock / 2);
    drive.run(4);
    EXPECT_NEAR(drive.wheel(1, "speed") / drive.wheel(0, "speed"), (1 + 0.4) / 2, 1e-3);
    EXPECT_LT(drive["steering.track_torque"], 0);
}

TEST(Tracked, SteersInReverseAsACarDoes) {
    Drive drive = tracked({}, {{"driver.selector", -1}, {"driver.throttle", 0.4}, {"driver.steering", 2}});
    drive.run(4);
    EXPECT_LT(drive["body.vx"], -0.5);
    EXPECT_LT(drive["body.yaw_rate"], -0.1);
}

TEST(Tracked, WithoutFeatheringTheSteeringSetsTheBrakesTorque) {
    Drive drive = tracked({"vehicle.steering.feathering=false"},
                          {{"driver.selector", 1}, {"driver.throttle", 0.4}, {"driver.steering", lock / 4}});
    drive.run(4);
    EXPECT_NEAR(drive["steering.track_torque"], 16000.0 / 4, 1e-6);
    EXPECT_GT(drive["body.yaw_rate"], 0);
}

TEST(Tracked, ClutchAndBrakeFreesTheInnerTrackAndThenStopsIt) {
    Drive drive =
        tracked({"vehicle.steering.type=clutch_and_brake"},
                {{"driver.selector", 1}, {"driver.throttle", 0.6}, {"driver.steering", 0.1 * lock}});
    drive.run(3);
    EXPECT_LT(drive.wheel(0, "fx"), 0);
    EXPECT_GT(drive.wheel(1, "fx"), 0);
    for (const std::size_t inner : {0, 1}) {
        drive.set({{"driver.steering", inner == 0 ? lock : -lock}, {"driver.throttle", 1}});
        drive.run(6);
        EXPECT_NEAR(drive.wheel(inner, "speed"), 0, 1e-6);
        EXPECT_NEAR(drive["gearbox.output_speed"] / drive.wheel(1 - inner, "speed"), 1.28 * 4.5, 1e-6);
        EXPECT_GT(drive["body.yaw_rate"] * drive["driver.steering"], 0.5);
    }
    EXPECT_NEAR(drive["energy.residual"] / drive["energy.engine"], 0, 0.005);
}

// Each road wheel, at (x, ±B/2), slides at (u, r x) against the force μ W / 10. The moments balance when
// Σ (u B/2 − r x²) / |(u, r x)| = 0.
TEST(Tracked, PivotsOnTheSpotAgainstTheMomentOfSlidingFriction) {
    Drive drive = tracked({"vehicle.steering.type=pivot", "vehicle.tracks.shear_modulus=1 mm",
                           "vehicle.tracks.rolling_resistance=0", "vehicle.tracks.resistance_per_speed=0",
                           "vehicle.body.cg=[-1.99, 0, 1]", "ground.friction=0.5"},
                          {{"driver.steering", lock}, {"driver.throttle", 0.6}});
    drive.run(10);
    double low = 0;
    double high = 10;
    double pull = 0;
    while (high - low > 1e-9) {
        const double slip = (low + high) / 2; // u / r
        double moment = 0;
        pull = 0;
        for (const double station : {-2, -1, 0, 1, 2}) {
            const double x = station * contact_length / 4;
            moment += (slip * gauge / 2 - x * x) / std::hypot(slip, x);
            pull += 0.5 * weight / 10 * slip / std::hypot(slip, x);
        }
        (moment > 0 ? high : low) = slip;
    }
    EXPECT_LT(std::hypot(drive["body.x"], drive["body.y"]), 0.1);
    EXPECT_NEAR(drive["track.1R.speed"], 1.5 * drive["engine.speed"] / (4000 * rpm), 0.01);
    EXPECT_NEAR(drive["track.1R.speed"] / drive["body.yaw_rate"], gauge / 2 + low, 0.02 * gauge);
    EXPECT_NEAR(drive["steering.track_torque"] / (pull * sprocket_radius), 1, 0.02);
}

// Bekker's forms are for a rigid track. Each end that slopes up by t adds z / (t (n + 1)) to its length.
TEST(TrackedOnSoil, WithRigidSpringsSinksAsBekkersPlateDoesAndResistsAsItsRutDemands) {
    constexpr double exponent = 1.1;
    constexpr double stiffness = 990 / width + 1528430;
    Drive drive =
        tracked({"ground.soil.field.type=dry_sand", "ground.soil.field.unloading_ratio=50",
                 "ground.soil.field.bulldozing=false", "ground.soil.field.dig_depth=0",
                 "vehicle.tracks.road_wheels.spring_rate=1e8", "vehicle.tracks.wheel_stiffness=2e7"},
                {{"driver.selector", 1}}, "soft_field");
    const double sunk = drive["track.1L.road_wheel.3.sinkage"];
    const double length = contact_length + sunk / (exponent + 1) * (0.655 / 0.313 + 0.628 / 0.255);
    EXPECT_NEAR(2 * width * length * stiffness * std::pow(sunk, exponent) / weight, 1, 0.02);

    drive.run(5, [&] { creep(drive, 2); });
    double resistance = 0;
    double rut = 0;
    drive.run(2, [&] {
        creep(drive, 2);
        resistance += drive.wheel(0, "soil_resistance");
        rut += width * stiffness * std::pow(drive.wheel(0, "sinkage"), exponent + 1) / (exponent + 1);
    });
    EXPECT_NEAR(resistance / rut, 1, 0.1);
    EXPECT_NEAR(drive["energy.residual"] / drive["energy.engine"], 0, 0.005);
}

TEST(TrackedOnSoil, SinksLessThanAWheeledVehicleOfItsMass) {
    for (const std::string soil : {"sandy_loam", "dry_sand", "clayey_soil"}) {
        const Overrides ground{"ground.soil.field.type=" + soil, "start.speed=2"};
        const InputValues driving{{"driver.selector", 1}, {"driver.throttle", 0.3}};
        const double kerb = Drive(world_of("offroad_4x4"))["body.mass"];
        Drive wheeled(
            world_of("offroad_4x4",
                     ground + Overrides{"vehicle.payload.ballast.mass=" + std::to_string(mass - kerb),
                                        "vehicle.payload.ballast.cg=[-1.7, 0, 1]"},
                     "soft_field"),
            driving);
        Drive drive = tracked(ground, driving, "soft_field");
        EXPECT_LT(drive.peak("wheel.1L.sinkage", 1.5), wheeled.peak("wheel.1L.sinkage", 1.5)) << soil;
        EXPECT_GT(drive.wheel(0, "sinkage"), 0.002) << soil;
        EXPECT_EQ(drive["soil.capped"], 0) << soil;
    }
}

TEST(TrackedOnSoil, ClimbsOutOfItsRutOntoHardGround) {
    Drive drive = tracked({"ground.soil.pit.type=snow", "ground.soil.pit.x=8", "ground.soil.pit.length=10",
                           "ground.soil.pit.width=8"},
                          {{"driver.selector", 1}});
    double deepest = 0;
    double fastest_rise = 0;
    EXPECT_TRUE(drive.run_until(20, [&] {
        creep(drive, 2);
        deepest = std::max(deepest, drive.wheel(0, "sinkage"));
        fastest_rise = std::max(fastest_rise, drive["body.vz"]);
        return drive["body.x"] > 17;
    }));
    EXPECT_GT(deepest, 0.25);
    EXPECT_LT(fastest_rise, 1) << "the edge threw it, where the belt should lift it at half its speed";
}

/// The shipped hull on `count` road wheels a side, driven from the rear.
Overrides rebuilt(int count) {
    std::string places;
    for (int i = 0; i < count; ++i) {
        places += (i > 0 ? ", " : "") + std::to_string(-0.655 - contact_length * i / (count - 1));
    }
    return {"vehicle.tracks.road_wheels.x=[" + places + "]",
            "vehicle.tracks.road_wheels.spring_rate=" + std::to_string(475e3 / count),
            "vehicle.tracks.road_wheels.damping=" + std::to_string(30e3 / count),
            "vehicle.tracks.sprocket.x=-3.95",
            "vehicle.tracks.idler.x=0",
            "vehicle.tracks.idler.height=0.6"};
}

TEST(Tracks, CrossObstaclesWithAnyNumberOfRoadWheelsAndARearSprocket) {
    for (const int count : {2, 3, 8, 12}) {
        EXPECT_TRUE(crosses(rebuilt(count) + Overrides{"ground.step.s.x=4", "ground.step.s.height=0.4",
                                                       "ground.ditch.d.x=10", "ground.ditch.d.length=1.2",
                                                       "ground.ditch.d.depth=1"},
                            15))
            << count;
    }
}

TEST(Tracks, SurviveRandomInputsOnRoughGroundAtEveryStep) {
    const Overrides rough{"ground.hills.h.height=3",  "ground.hills.h.wavelength=14",
                          "ground.hills.h.octaves=4", "ground.hills.h.length=400",
                          "ground.hills.h.width=400", "ground.kerb.k.x=8",
                          "ground.kerb.k.length=3",   "ground.kerb.k.width=30",
                          "ground.kerb.k.height=0.5", "ground.kerb.k.heading=50 deg"};
    std::mt19937 random(113); // NOLINT(cert-msc51-cpp)
    const auto uniform = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    for (const auto& [type, step] :
         std::vector<std::pair<std::string, std::string>>{{"controlled_differential", "0.5 ms"},
                                                          {"controlled_differential", "5 ms"},
                                                          {"clutch_and_brake", "2 ms"},
                                                          {"clutch_and_brake", "5 ms"},
                                                          {"pivot", "5 ms"}}) {
        Drive drive = tracked(rough + Overrides{"run.step=" + step, "vehicle.steering.type=" + type}, {});
        for (int second = 0; second < 15; ++second) {
            drive.set({{"driver.throttle", uniform()},
                       {"driver.brake", uniform() < 0.2 ? uniform() : 0},
                       {"driver.steering", lock * std::pow(2 * uniform() - 1, 3)},
                       {"driver.selector", uniform() < 0.15 ? -1 : 1}});
            ASSERT_LT(drive.peak("body.speed", 1), 15) << type << step;
        }
        EXPECT_EQ(drive["safety.fault"], 0) << type << step;
        EXPECT_GT(drive["body.distance"], 10) << type << step;
        EXPECT_NEAR(drive["energy.residual"] / drive["energy.engine"], 0, 0.02) << type << step;
    }
}

TEST(Tracks, AreRefusedWhenTheyCannotWork) {
    for (const auto& [change, cause] :
         {std::pair{"tracks.road_wheels.x=[-2]", "cannot have 1 road wheel"},
          {"tracks.road_wheels.x=[-1, -3, -2, -3.2, -3.3]", "road wheel 3 is not behind road wheel 2"},
          {"tracks.road_wheels.mass=[50, 50]", "mass has 2 values"},
          {"tracks.idler.x=-3", "the idler is not behind the road wheels"},
          {"tracks.sprocket.height=0.2", "would be below the ground"},
          {"tracks.width=2.5", "belts would overlap"},
          {"tracks.road_wheels.spring_rate=95", "a spring this soft"},
          {"tracks.wheel_stiffness=2000", "would crush"},
          {"body.cg=[-0.5, 0, 1]", "could not stand"},
          {"axle.1.x=0", "both tracks and axles"},
          {"steering.type=skid", "clutch_and_brake"}}) {
        EXPECT_THAT(refusal_of([&] { world_of("tracked", {std::string("vehicle.") + change}); }),
                    testing::HasSubstr(cause));
    }
}

} // namespace
} // namespace driveloop
