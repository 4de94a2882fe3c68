#include "tests/support/drive.h"

#include <gmock/gmock.h>

#include <cmath>

namespace driveloop {
namespace {

Overrides with(Overrides first, const Overrides& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

/// The car's front axle, on its own.
Axle front_axle(const Overrides& overrides) {
    return {world_of("car", overrides).vehicle.unit.axles[0], {}, 0.3, {}};
}

const Overrides curved_path{
    "vehicle.axle.1.toe_in_by_travel=[[mm, deg], [-80, 1], [0, 0], [80, -0.4]]",
    "vehicle.axle.1.camber_by_travel=[[mm, deg], [-80, 1], [0, 0], [30, -0.8], [80, -3]]",
    "vehicle.axle.1.lateral_path=[[mm, mm], [-80, -20], [0, 0], [80, 8]]",
    "vehicle.axle.1.longitudinal_path=[[mm, mm], [-80, -2], [0, 0], [80, 9]]"};
const Overrides force_tables{
    "vehicle.axle.1.spring_by_travel=[[mm, N], [-50, 2000], [0, 3000], [10, 3200], [60, 6200]]",
    "vehicle.axle.1.damper_by_speed=[[-1, -2400], [-0.1, -600], [0.1, 300], [1, 1200]]",
    "vehicle.axle.1.damping_by_travel=[[-0.05, 1000, 1000], [0, 1000, 1000], [0.05, 2000, 3000]]"};

TEST(TravelCurve, FollowsAParabolaAndThenItsTangent) {
    const auto parabola = [](double x) { return 1 + 2 * x - 3 * x * x; };
    const TravelCurve curve =
        TravelCurve::smooth({-1, -0.2, 0.5, 2}, {parabola(-1), parabola(-0.2), parabola(0.5), parabola(2)});
    for (const double x : {-0.9, 0.0, 0.5, 1.7}) {
        EXPECT_NEAR(curve(x), parabola(x), 1e-12);
        EXPECT_NEAR(curve.at(x).slope, 2 - 6 * x, 1e-12);
        EXPECT_NEAR(curve.at(x).curvature, -6, 1e-11);
        EXPECT_NEAR(curve.integral(x), x + x * x - x * x * x, 1e-12);
    }
    EXPECT_NEAR(curve(3), parabola(2) - 10, 1e-12);
    EXPECT_NEAR(curve(-2), parabola(-1) - 8, 1e-12);
}

TEST(SuspensionTables, GiveTheForcesOfTheirRows) {
    const Axle axle = front_axle(force_tables);
    EXPECT_NEAR(axle.settings().spring_rate, 20000, 1e-6);
    EXPECT_NEAR(axle.spring_force({{0.035, 0}}, 0), 1700, 1e-6);
    EXPECT_NEAR(axle.spring_energy({{0.06, 0.06}}), 2 * (0.01 * 100 + 0.05 * 1700), 1e-6);
    EXPECT_NEAR(axle.damper_power({{}, {0.55, 0}}), 750 * 0.55, 1e-6);
    EXPECT_NEAR(axle.damper_power({{0, 0.05}, {0, -0.1}}), 3 * 600 * 0.1, 1e-6);
}

TEST(SuspensionTables, MoveEachCornerAsItsDerivativesSay) {
    const Axle axle = front_axle(curved_path);
    for (const std::size_t side : {0U, 1U}) {
        constexpr double dz = 1e-4;
        const auto at = [&](double z) { return axle.corner({{z, z}, {1, 1}}, side, {}); };
        const Corner here = at(0.02);
        const Vec3 below = at(0.02 - dz).hub;
        const Vec3 above = at(0.02 + dz).hub;
        EXPECT_LT(norm(here.hub_by_travel[side] - (0.5 / dz) * (above - below)), 1e-5);
        EXPECT_LT(norm(here.mass_curving - (1 / dz / dz) * (above + below - 2 * here.hub)), 1e-4);
        const double tilting = (at(0.02 + dz).spin_axis.z - at(0.02 - dz).spin_axis.z) / (2 * dz);
        EXPECT_NEAR(here.camber_by_travel[side], tilting, 1e-3);

        // With its top inboard, the wheel's axis rises outward. Toe-out turns the left wheel to the left.
        const double outward = side == 0 ? 1 : -1;
        EXPECT_NEAR(at(0.08).spin_axis.z, outward * std::sin(3 * degree), 1e-9);
        EXPECT_NEAR(std::atan2(-at(0.08).spin_axis.x, at(0.08).spin_axis.y), outward * 0.4 * degree, 1e-9);
    }
}

TEST(SuspensionTables, ThatAreStraightLinesDriveLikeTheRates) {
    // The car's 24453.1 N/m and 1786.24 N s/m, and its roll centre 60 mm high on a half track of 693.42 mm.
    const Overrides tables{"vehicle.axle.1.spring_by_travel=[[0, 500], [1, 24953.1]]",
                           "vehicle.axle.1.damper_by_speed=[[-1, -1786.24], [1, 1786.24]]",
                           "vehicle.axle.1.lateral_path=[[0, 0.7], [0.69342, 0.76]]",
                           "vehicle.axle.1.spring_rate=1",
                           "vehicle.axle.1.damping=0",
                           "vehicle.axle.1.roll_centre_height=1",
                           "start.speed=20"};
    Drive by_rates(world_of("car", {"start.speed=20"}));
    Drive by_tables(world_of("car", tables));
    for (Drive* drive : {&by_rates, &by_tables}) {
        drive->set("driver.steering", 0.5);
        drive->run(0.4);
    }
    for (const char* name : {"body.roll", "body.yaw_rate", "wheel.1R.travel"}) {
        EXPECT_NEAR(by_tables[name] / by_rates[name], 1, 1e-6) << name;
    }
}

TEST(SuspensionTables, KeepTheEnergyLedgerClosedOverBumps) {
    Drive drive(world_of("car", with(with(curved_path, force_tables), {"start.speed=12"}), "bumps"));
    drive.run(8);
    ASSERT_GT(drive["energy.suspension"], 500);
    Drive plain(world_of("car", {"start.speed=12"}, "bumps"));
    plain.run(8);
    EXPECT_NEAR(drive["energy.residual"], plain["energy.residual"], 0.05 * drive["energy.suspension"]);
}

// A carrier that leans back by c for each metre of bump takes T c off the spring, under a brake torque T.
TEST(SuspensionTables, CasterGainResistsDive) {
    const auto braked = [](const Overrides& overrides) {
        Drive drive(world_of("car", with(overrides, {"start.speed=30"})));
        drive.set("driver.brake", 0.25);
        drive.run(3);
        return drive;
    };
    const Drive plain = braked({});
    const Drive anti_dive = braked({"vehicle.axle.1.caster_by_travel=[[m, rad], [0, 0], [0.1, 0.05]]"});
    const double expected = plain["wheel.1L.brake_torque"] * 0.5 / 24453.1;
    EXPECT_NEAR(plain["wheel.1L.travel"] - anti_dive["wheel.1L.travel"], expected, 0.05 * expected);
}

// Steering the rear axle by ε φ does what taking ε φ off the front wheels does.
TEST(SuspensionTables, RollSteerOfARearBeamUndersteers) {
    const auto turning = [](const Overrides& overrides, double rim) {
        Drive drive(world_of("truck", with(overrides, {"start.speed=15"})));
        drive.set("driver.steering", rim);
        drive.run(5);
        return drive;
    };
    const Drive steered = turning({"vehicle.axle.2.roll_steer=0.2"}, 0.6);
    const double rear = (steered["wheel.2L.angle"] + steered["wheel.2R.angle"]) / 2;
    ASSERT_GT(rear, 0.001);
    const Drive plain = turning({}, 0.6 - rear * world_of("truck").vehicle.steering.ratio);
    EXPECT_NEAR(steered["body.yaw_rate"] / plain["body.yaw_rate"], 1, 0.02);
}

TEST(SuspensionTables, ThatNoSuspensionCouldHaveAreRefused) {
    const auto refused = [](const std::string& vehicle, const std::string& setting,
                            const std::string& words) {
        EXPECT_THAT([&] { world_of(vehicle, {"vehicle.axle.1." + setting}); },
                    testing::ThrowsMessage<BadInput>(testing::HasSubstr(words)));
    };
    refused("car", "spring_by_travel=[[0, 100], [0.1, 50]]", "does not rise");
    refused("car", "damper_by_speed=[[0, 0], [1, 1000]]", "both rebound and bump");
    refused("car", "damper_by_speed=[[-1, 1000], [1, 1000]]", "through zero");
    refused("car", "roll_steer=0.1", "for a solid axle");
    refused("truck", "lateral_path=[[0, 0], [0.1, 0.01]]", "for an independent axle");
}

// The moment T between body and axle is internal, so the other axle carries its own share of it back.
TEST(AxleDrive, TorqueReactionLoadsTheLeftWheelAndLeavesNoNetMoment) {
    Drive drive(world_of("car", {"start.speed=20", "vehicle.axle.2.torque_reaction=1"}),
                {{"driver.selector", 1}, {"driver.gear", 3}, {"driver.throttle", 0.6}});
    drive.run(3);
    const double front = 24453.1 * square(1.38684) / 2 + 6914.88;
    const double rear = 19635.5 * square(1.36398) / 2 + 2643.6;
    const double expected = drive["gearbox.output_torque"] / rear;
    const auto roll = [&](std::size_t left, double track) {
        return (drive.wheel(left, "travel") - drive.wheel(left + 1, "travel")) / track;
    };
    // Each axle's moment on the ground is its springs', and the rear's has the reaction too. They cancel,
    // but for the weight's own moment on the rolled body.
    EXPECT_NEAR(-(front * roll(0, 1.38684) + rear * roll(2, 1.36398)) / rear, expected, 0.2 * expected);
    EXPECT_GT(drive["wheel.2L.load"], drive["wheel.2R.load"] + 50);
}

TEST(AxleDrive, InertiaCoastsLikeTheSameInertiaInTheWheels) {
    Drive in_shaft(world_of("car", {"start.speed=30", "vehicle.axle.2.drive_inertia=20"}));
    Drive in_wheels(world_of("car", {"start.speed=30", "vehicle.tyre.rear.inertia=11.2"}));
    in_shaft.run(3);
    in_wheels.run(3);
    EXPECT_NEAR(in_shaft["body.vx"], in_wheels["body.vx"], 0.002);
    EXPECT_NEAR(in_shaft["energy.residual"], in_wheels["energy.residual"], 50);
}

// At a steady brake torque, the lever between road and brake is the radius that the tyre is told to use.
TEST(TorqueRadius, LoadedBrakesHarderByTheRatioOfTheRadii) {
    const auto pull = [](const std::string& radius) {
        Drive drive(world_of("car", {"start.speed=30", "vehicle.tyre.front.torque_radius=" + radius}));
        drive.set("driver.brake", 0.25);
        drive.run(2);
        return drive;
    };
    const Drive rolling = pull("rolling");
    const TyreSettings tyre = world_of("car").vehicle.unit.tyres[0];
    const double deflection = rolling["wheel.1L.load"] / tyre.stiffness.z;
    EXPECT_NEAR(pull("loaded")["wheel.1L.fx"] / rolling["wheel.1L.fx"],
                (tyre.radius - deflection / 3) / (tyre.radius - deflection), 0.004);
}

} // namespace
} // namespace driveloop
