#include "tests/support/drive.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

const InputValues flat_out{{"driver.selector", 1}, {"driver.throttle", 1}};

/// Finds where a falling function crosses zero.
double zero_of(const std::function<double(double)>& function, double low, double high) {
    for (int i = 0; i < 60; ++i) {
        const double middle = (low + high) / 2;
        (function(middle) > 0 ? low : high) = middle;
    }
    return low;
}

/// A vehicle as one mass on a level road, from its settings alone.
struct PointMass {
    explicit PointMass(const WorldSettings& world)
        : driveline(world.vehicle.driveline),
          drag(0.5 * world.ground.air_density * world.vehicle.unit.drag_area) {
        const UnitSettings& unit = world.vehicle.unit;
        const MassProperties body = laden_body(unit);
        const double rear_share = (unit.axles[0].x - body.centre.x) / (unit.axles[0].x - unit.axles[1].x);
        for (std::size_t a = 0; a < 2; ++a) {
            const TyreSettings& tyre = unit.tyres[a];
            const double mass =
                body.mass * (a == 1 ? rear_share : 1 - rear_share) + unit.axles[a].unsprung_mass;
            radius = tyre.radius - mass * standard_gravity / 2 / tyre.stiffness.z / 3;
            rolling += tyre.rolling_resistance * mass * standard_gravity;
            inertia += mass + 2 * tyre.inertia / square(radius);
            slip_stiffness =
                std::get<TmeasySettings>(tyre.tread).longitudinal.stiffness[0] * mass * standard_gravity;
        }
        final_drive = driveline.final_drive.differentials[0].ratio;
        inertia += driveline.gearbox.output_inertia * square(final_drive / radius);
    }

    /// Where the full-load curve, with the governor's droop, meets the road load through a locked converter.
    [[nodiscard]] double top_speed(double ratio) const {
        const EngineCurves& engine = driveline.engine.curves;
        const double gearing = ratio * final_drive / radius;
        const double efficiency =
            driveline.gearbox.efficiency * driveline.final_drive.differentials[0].efficiency;
        return zero_of(
            [&](double speed) {
                const double load = rolling + drag * square(speed);
                const double engine_speed = gearing * speed / (1 - load / slip_stiffness);
                const double droop =
                    (engine.no_load_speed - engine_speed) / (engine.no_load_speed - engine.governed_speed);
                return engine.full_load(engine_speed) * std::min(droop, 1.0) * gearing * efficiency - load;
            },
            1, 100);
    }

    DrivelineSettings driveline;
    double drag;        ///< N per (m/s)²
    double rolling = 0; ///< N
    double inertia = 0; ///< kg, with all that turns in neutral
    double radius = 0;  ///< m, of the rear wheels
    double slip_stiffness = 0;
    double final_drive = 0;
};

class EachVehicle : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Driveline, EachVehicle, testing::Values("car", "truck"),
                         [](const auto& test) { return test.param; });

TEST_P(EachVehicle, TopSpeedInEachGearIsGovernedOrPowerLimited) {
    const WorldSettings shipped = world_of(GetParam(), {"vehicle.lock_up.from_gear=1", "run.step=0.004"});
    const PointMass reference(shipped);
    for (const double ratio : shipped.vehicle.driveline.gearbox.ratios) {
        WorldSettings world = shipped;
        world.vehicle.driveline.gearbox.ratios = {ratio};
        world.start.speed = 0.9 * reference.top_speed(ratio);
        Drive drive(world, flat_out);
        drive.run(400);
        EXPECT_NEAR(drive["body.speed"] / reference.top_speed(ratio), 1, 0.01) << "ratio " << ratio;
    }
}

// m dv/dt = −(a + c v²) gives v = √(a/c) tan(atan(v0 √(c/a)) − t √(a c) / m).
TEST_P(EachVehicle, CoastsAsTheClosedForm) {
    const WorldSettings world = world_of(GetParam(), {"start.speed=30"});
    const PointMass reference(world);
    const double balance = std::sqrt(reference.rolling / reference.drag);
    Drive drive(world);
    for (int leg = 0; leg < 5; ++leg) {
        drive.run(20);
        const double angle =
            std::atan(30 / balance) - drive.time() * reference.rolling / balance / reference.inertia;
        EXPECT_NEAR(drive["body.speed"] / (balance * std::tan(angle)), 1, 0.01);
    }
}

TEST_P(EachVehicle, IdlesAtItsIdleSpeedInGearAndCreepsOffTheBrake) {
    const WorldSettings world = world_of(GetParam());
    Drive drive(world, {{"driver.brake", 0.5}});
    drive.set("driver.selector", 1);
    drive.run(6);
    EXPECT_NEAR(drive["engine.speed"] / world.vehicle.driveline.engine.curves.idle_speed, 1, 0.005);
    EXPECT_LT(drive["body.speed"], 1e-4);
    drive.set("driver.brake", 0);
    drive.run(10);
    EXPECT_GT(drive["body.vx"], 0.8);
    EXPECT_LT(drive["body.vx"], 2);
    drive.set("driver.selector", -1);
    drive.run(15);
    EXPECT_LT(drive["body.vx"], -0.5);
}

TEST_P(EachVehicle, StartsInAGearThatSuitsItsSpeed) {
    const WorldSettings world = world_of(GetParam(), {"start.speed=80 km/h"});
    Drive drive(world, {{"driver.selector", 1}, {"driver.throttle", 0.3}});
    const double gear = drive["gearbox.gear"];
    EXPECT_GE(gear, 4);
    EXPECT_LT(drive.peak("body.ax", 2), 1);
    EXPECT_EQ(drive["gearbox.gear"], gear);
}

TEST_P(EachVehicle, HoldsTheHighestGearItIsGiven) {
    Drive drive(world_of(GetParam()), flat_out);
    drive.set("driver.highest_gear", 2);
    EXPECT_EQ(drive.peak("gearbox.gear", 40), 2);
}

TEST(Converter, TruckStallsWhereThePumpTakesAllTheTorque) {
    Drive drive(world_of("truck"),
                {{"driver.selector", 1}, {"driver.brake", 1}, {"driver.parking_brake", 1}});
    drive.set("driver.throttle", 1);
    drive.run(8);
    EXPECT_NEAR(drive["engine.speed"] / (1000 * rpm * std::sqrt(956 / 377.8)), 1, 0.02);
    EXPECT_NEAR(drive["converter.turbine_torque"] / (1.8 * 956), 1, 0.02);
}

TEST(Retarder, AddsItsCurvesTorqueAndKeepsToItsPower) {
    for (const double speed : {16.0, 27.0}) {
        const WorldSettings world = world_of("truck", {"start.speed=" + std::to_string(speed)});
        const PointMass reference(world);
        Drive drive(world, {{"driver.retarder", 1}});
        drive.run(2.5);
        const double torque = std::min(1600.0, 300e3 / drive["gearbox.output_speed"]);
        EXPECT_NEAR(drive["retarder.torque"] / torque, 1, 0.01);
        const double force = torque * 5.57 / 0.421 / square(0.96) + reference.rolling +
                             reference.drag * square(drive["body.speed"]);
        EXPECT_NEAR(-drive["body.ax"] * reference.inertia / force, 1, 0.02);
    }
}

TEST(Retarder, CurveFromPowerReachesItAtTopSpeed) {
    EXPECT_DOUBLE_EQ(300 * retarder_curve_from_power(450e3, 300)(300), 450e3);
}

TEST(Differential, OpenOneGivesBothWheelsTheSameTorque) {
    Drive drive(world_of("truck",
                         {"ground.patch.ice.friction=0.05", "vehicle.traction.enabled=false",
                          "vehicle.esp.enabled=false"},
                         "split_friction"),
                flat_out);
    drive.run(8);
    EXPECT_GT(drive["wheel.2L.speed"], 3 * drive["wheel.2R.speed"]);
    EXPECT_NEAR(drive["wheel.2R.fx"] / drive["wheel.2L.fx"], 1, 0.05);
}

TEST(EngineTable, IsCompletedFromTheFullLoadCurve) {
    const EngineCurves diesel{.full_load = {{750 * rpm, 1300 * rpm, 2200 * rpm}, {900, 1400, 1000}},
                              .motoring = Curve(-150),
                              .idle_speed = 750 * rpm,
                              .governed_speed = 2200 * rpm,
                              .no_load_speed = 2350 * rpm};
    const Map table = complete_engine_table(diesel);
    EXPECT_NEAR(table(1300 * rpm, 1), 1400, 1e-6);
    EXPECT_NEAR(table(2350 * rpm, 1), 0, 1e-6);
    EXPECT_NEAR(zero_of([&](double speed) { return table(speed * rpm, 0.25); }, 750, 2200), 1700, 50);
    EXPECT_NEAR(table(750 * rpm, 0), 0, 1e-6);
    EXPECT_GT(table(650 * rpm, 0), 0);
    EXPECT_NEAR(table(2000 * rpm, 0), -150, 1e-6);
    for (int speed = 0; speed < 2600; speed += 37) {
        for (int percent = 0; percent < 100; ++percent) {
            EXPECT_LE(table(speed * rpm, percent / 100.0), table(speed * rpm, (percent + 1) / 100.0) + 1e-9);
        }
    }
}

/// The least time between two shifts in opposite directions.
double quickest_reversal(Drive& drive, double seconds, int& shifts) {
    double gear = drive["gearbox.gear"];
    double way = 0;
    double when = 0;
    double quickest = unlimited;
    drive.run(seconds, [&] {
        const double change = drive["gearbox.gear"] - gear;
        if (change != 0) {
            quickest = change * way < 0 ? std::min(quickest, drive.time() - when) : quickest;
            gear += change;
            way = change;
            when = drive.time();
            ++shifts;
        }
    });
    return quickest;
}

// The delay between opposite shifts is taken away, so that it is the choice of speeds that is tested.
TEST_P(EachVehicle, WheelspinOnIceAndOverAJumpDoesNotMakeItHunt) {
    const Overrides eager{"vehicle.shifts.reversal_delay=0", "vehicle.traction.enabled=false"};
    for (const std::string ground : {"flat", "bumps", "stepped_friction"}) {
        WorldSettings world = world_of(GetParam(), eager, ground);
        world.ground.surfaces.front().friction = ground == "flat" ? 0.15 : 0.9;
        world.start.speed = ground == "flat" ? 12 : 0;
        Drive drive(world, flat_out);
        int shifts = 0;
        EXPECT_GT(quickest_reversal(drive, 90, shifts), 2) << ground;
        EXPECT_GE(shifts, 1) << ground;
    }
}

TEST(Shifting, LadenClimbNearAShiftPointCyclesSlowlyOrNotAtAll) {
    for (int permille = 20; permille <= 200; permille += 6) {
        WorldSettings world = world_of("truck", {"run.step=0.004", "vehicle.payload.cargo.mass=9000"});
        world.ground.grade = permille / 1000.0;
        Drive drive(world, flat_out);
        int shifts = 0;
        EXPECT_GT(quickest_reversal(drive, 120, shifts), 2) << permille;
        EXPECT_GT(drive["body.vx"], 1) << permille;
    }
}

} // namespace
} // namespace driveloop
