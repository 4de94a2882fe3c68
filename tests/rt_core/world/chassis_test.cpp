#include "tests/support/drive.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

/// The truck with more axles behind its second, all braked.
WorldSettings truck_with(std::size_t axles) {
    WorldSettings world = world_of("truck");
    VehicleSettings& truck = world.vehicle;
    while (truck.unit.axles.size() < axles) {
        truck.unit.axles.push_back(truck.unit.axles.back());
        truck.unit.axles.back().x -= 1.3;
        truck.unit.tyres.push_back(truck.unit.tyres.back());
        truck.brakes.axles.push_back(truck.brakes.axles.back());
        truck.brakes.air->chamber_volumes.push_back(1e-3);
    }
    return world;
}

Vec3 position(const Drive& drive) {
    return {drive["body.x"], drive["body.y"], drive["body.z"]};
}

double axle_load(const Drive& drive, std::size_t axle) {
    return drive.wheel(2 * axle, "load") + drive.wheel(2 * axle + 1, "load");
}

TEST(Chassis, StaticAxleLoadsFollowTheLeverRule) {
    struct Case {
        std::string vehicle;
        double wheelbase;
        double front_mass; ///< kg of the axles themselves
        double rear_mass;
        std::vector<Vec3> masses; ///< kg, m behind the front axle, and m above the hubs
    };
    for (const Case& known :
         {Case{"car", 2.57892, 63.7922, 63.7922, {{965.711, 1.1562, 0.28}, {75, 1.35, 0.22}}},
          Case{"truck", 4.6, 500, 800, {{4700, 1.75, 0.69}, {6000, 3.9, 1.14}}}}) {
        Drive drive(world_of(known.vehicle));
        double front = known.front_mass;
        double rear = known.rear_mass;
        for (const auto& [mass, behind, above] : known.masses) {
            // The laden body sits a little nose up, which carries its centre back.
            const double shift = -drive["body.pitch"] * above;
            front += mass * (1 - (behind + shift) / known.wheelbase);
            rear += mass * (behind + shift) / known.wheelbase;
        }
        for (const double wait : {0.0, 5.0}) {
            drive.run(wait);
            EXPECT_NEAR(axle_load(drive, 0) / (front * standard_gravity), 1, 0.001) << known.vehicle;
            EXPECT_NEAR(axle_load(drive, 1) / (rear * standard_gravity), 1, 0.001) << known.vehicle;
        }
    }
}

TEST(Chassis, UnladenCarStandsAtItsMeasuredHeight) {
    const Drive drive(world_of("car", {"vehicle.payload.driver.mass=0"}));
    EXPECT_NEAR(drive["body.z"], 0.574869, 0.007);
    EXPECT_NEAR(drive["wheel.1L.travel"], 0, 1e-6);
    EXPECT_NEAR(drive["body.pitch"], 0, 1e-6);
}

TEST(Chassis, OffsetLoadLeansOnItsSide) {
    const Drive drive(world_of("car", {"vehicle.payload.driver.cg=[-1.35, 0.4, 0.55]"}));
    const double moment = (drive["wheel.1L.load"] - drive["wheel.1R.load"]) * 1.38684 / 2 +
                          (drive["wheel.2L.load"] - drive["wheel.2R.load"]) * 1.36398 / 2;
    const double lean = -drive["body.roll"] * drive["body.z"] * 1168.3;
    EXPECT_NEAR(moment / ((75 * 0.4 + lean) * standard_gravity), 1, 0.02);
}

/// rad per m/s². Each axle's slip angle is its share of the side force over its cornering stiffness, and each
/// force acts its pneumatic trail behind its axle.
double understeer_gradient(const Drive& drive, const UnitSettings& unit) {
    const double wheelbase = unit.axles[0].x - unit.axles[1].x;
    const double weight = axle_load(drive, 0) + axle_load(drive, 1);
    Vec2 stiffness{};
    Vec2 arm{};
    for (std::size_t a = 0; a < 2; ++a) {
        const auto& tyre = std::get<TmeasySettings>(unit.tyres[a].tread);
        const double loading = axle_load(drive, a) / 2 / tyre.nominal_load;
        stiffness[a] =
            axle_load(drive, a) * blend(tyre.lateral.stiffness[0], tyre.lateral.stiffness[1], loading - 1);
        arm[a] = wheelbase * axle_load(drive, 1 - a) / weight +
                 (a == 0 ? -1 : 1) * tyre.trail * std::sqrt(loading);
    }
    return weight / standard_gravity * (arm[1] / stiffness[0] - arm[0] / stiffness[1]) / (arm[0] + arm[1]);
}

void expect_single_track_gain(const std::string& vehicle, double speed, double lateral_g) {
    WorldSettings world = world_of(vehicle, {"vehicle.body.drag_area=0"});
    world.start.speed = speed;
    Drive drive(world);
    const double wheelbase = -world.vehicle.unit.axles[1].x;
    const double understeer = understeer_gradient(drive, world.vehicle.unit);
    const double steer = lateral_g * standard_gravity * (wheelbase / square(speed) + understeer);
    drive.run(5, [&] {
        drive.set("driver.steering", std::min(drive.time(), 1.0) * steer * world.vehicle.steering.ratio);
    });
    const double gain = drive["body.vx"] / (wheelbase + understeer * square(drive["body.vx"]));
    EXPECT_NEAR(drive["body.yaw_rate"] / steer / gain, 1, 0.05)
        << vehicle << " " << speed << " " << lateral_g;
    EXPECT_LT(drive["steering.torque"], 0) << "the rim pulls back to the centre";
    EXPECT_GT(drive["body.roll"], 0) << "the body leans out";
    EXPECT_EQ(drive["esp.active"], 0);
}

TEST(Chassis, YawGainFollowsTheSingleTrackFormula) {
    for (const double speed : {8.0, 15.0, 24.0}) {
        for (const double lateral_g : {0.05, 0.29}) {
            expect_single_track_gain("car", speed, lateral_g);
            expect_single_track_gain("truck", speed, lateral_g);
        }
    }
}

TEST(Chassis, AckermannSteeringPutsBothWheelsOnOneCentre) {
    Drive drive(world_of("car", {"start.speed=1.2"}), {{"driver.steering", 8}});
    const double inner = 2.57892 / std::tan(drive["wheel.1L.steer"]);
    EXPECT_NEAR(2.57892 / std::tan(drive["wheel.1R.steer"]) - inner, 1.38684, 1e-9);
    drive.run(3);
    EXPECT_NEAR(drive["body.vx"] / drive["body.yaw_rate"] / (2.57892 / std::tan(8.0 / 16)), 1, 0.01);
}

/// Sums each part's angular momentum about the centre of mass, in the world frame, from positions and speeds.
Vec3 angular_momentum(const WorldSettings& world, const Model& model, ChassisState chassis) {
    model.vehicle.chassis().steer(chassis, 0, 0);
    const UnitState& unit = chassis.unit;
    const Vec3 turning = unit.angular_velocity + unit.precession;
    const MassProperties body = laden_body(world.vehicle.unit);
    Vec3 sum = body.inertia * turning;
    Vec3 first_moment;
    Vec3 momentum;
    double total = body.mass;
    for (std::size_t w = 0; w < unit.corners.size(); ++w) {
        const Corner& corner = unit.corners[w];
        const double mass = world.vehicle.unit.axles[w / 2].unsprung_mass / 2;
        const Vec2& rate = unit.axles[w / 2].rate;
        const Vec3 velocity = cross(turning, corner.mass_point) + rate[0] * corner.mass_by_travel[0] +
                              rate[1] * corner.mass_by_travel[1];
        const double spin =
            world.vehicle.unit.tyres[w / 2].inertia * (unit.spins[w] + dot(turning, corner.spin_axis));
        sum += mass * cross(corner.mass_point, velocity) + spin * corner.spin_axis;
        first_moment += mass * corner.mass_point;
        momentum += mass * velocity;
        total += mass;
    }
    return unit.rotation * (sum - (1 / total) * cross(first_moment, momentum));
}

TEST(Chassis, TumblingKeepsItsAngularMomentum) {
    for (const std::string vehicle : {"car", "truck"}) {
        const WorldSettings world = world_of(vehicle, {"vehicle.body.drag_area=0", "start.speed=20"});
        const auto model = compile(world);
        State state{std::vector<double>(model->table.size()), std::vector<double>(model->table.size())};
        start(*model, state);
        UnitState& unit = state.vehicle.chassis().unit;
        unit.position.z += 1000;
        unit.angular_velocity = {1.5, 2.5, -1};
        model->vehicle.chassis().unit().reset_momentum(unit);
        const Vec3 before = angular_momentum(world, *model, state.vehicle.chassis());
        double worst = 0;
        for (int i = 0; i < 10000; ++i) {
            step(*model, state);
            worst = std::max(worst, norm(angular_momentum(world, *model, state.vehicle.chassis()) - before));
        }
        EXPECT_LT(worst / norm(before), 0.001) << vehicle;
        EXPECT_NEAR(unit.velocity.z, -10 * standard_gravity, 1);
    }
}

TEST(Chassis, FliesAParabolaOffTheRampAndLands) {
    Drive drive(world_of("car", {"start.speed=22", "start.x=100", "vehicle.body.drag_area=0"}, "bumps"));
    const auto airborne = [&] { return axle_load(drive, 0) + axle_load(drive, 1) == 0; };
    ASSERT_TRUE(drive.run_until(3, [&] { return drive["body.x"] > 126 && airborne(); }));
    std::vector<double> heights;
    for (int i = 0; i < 3; ++i) {
        heights.push_back(drive["body.z"]);
        drive.run(0.15);
    }
    EXPECT_NEAR((heights[0] - 2 * heights[1] + heights[2]) / square(0.15), -standard_gravity, 0.1);
    drive.run(5);
    EXPECT_NEAR((axle_load(drive, 0) + axle_load(drive, 1)) / (1168.3 * standard_gravity), 1, 0.01);
}

void expect_stays_still(const WorldSettings& world, double brake) {
    Drive drive(world, {{"driver.brake", 0.4}});
    drive.run(8);
    drive.set("driver.brake", brake);
    drive.run(12);
    const double torque = drive["steering.torque"];
    const double pitch = drive["motion.pitch"];
    drive.run(60, [&] {
        ASSERT_LT(drive["body.speed"], 1e-3);
        ASSERT_NEAR(drive["steering.torque"], torque, 0.01);
        ASSERT_NEAR(drive["motion.pitch"], pitch, 1e-4);
        ASSERT_NEAR(drive["motion.heave"], 0, 1e-4);
    });
}

TEST(AtRest, DoesNotShakeOnFourSixOrTenWheels) {
    for (WorldSettings world : {world_of("car"), truck_with(2), truck_with(3), truck_with(5)}) {
        world.start.speed = 5;
        expect_stays_still(world, 0.4);
        expect_stays_still(world, 0);
    }
}

TEST(AtRest, DoesNotCreepOnAThirtyPercentGrade) {
    for (const std::string vehicle : {"car", "truck"}) {
        for (const std::string heading : {"0 deg", "180 deg", "90 deg", "37 deg"}) {
            Drive drive(world_of(vehicle, {"ground.grade=0.3", "start.heading=" + heading}),
                        {{heading == "0 deg" ? "driver.parking_brake" : "driver.brake", 1}});
            const Vec3 start = position(drive);
            drive.run(600);
            EXPECT_LT(norm(position(drive) - start), 1e-3) << vehicle << " " << heading;
        }
    }
}

TEST(AtRest, ParkPawlHoldsOnAGrade) {
    Drive drive(world_of("car", {"ground.grade=0.2"}), {{"driver.selector", 2}});
    drive.run(30);
    EXPECT_LT(drive["body.distance"], 1e-3);
}

TEST(AtRest, SlidesDownAGradeSteeperThanItsFriction) {
    Drive drive(world_of("car", {"ground.grade=0.3", "ground.friction=0.2", "vehicle.abs.enabled=false"}),
                {{"driver.brake", 1}});
    drive.run(3);
    const double angle = std::atan(0.3);
    EXPECT_NEAR(-drive["body.ax"], standard_gravity * (std::sin(angle) - 0.7 * 0.2 * std::cos(angle)), 0.03);
}

TEST(Energy, IsKeptWhenCoastingWithoutLossesOnAGrade) {
    for (const double grade : {0.1, -0.1}) {
        WorldSettings world =
            world_of("car", {"vehicle.body.drag_area=0", "start.speed=20", "vehicle.gearbox.efficiency=1",
                             "vehicle.differential.rear.efficiency=1"});
        world.ground.grade = grade;
        for (TyreSettings& tyre : world.vehicle.unit.tyres) {
            tyre.rolling_resistance = 0;
        }
        Drive drive(world);
        const auto energy = [&] {
            double sum =
                1168.2954 * (square(drive["body.speed"]) / 2 + standard_gravity * drive["body.z"]) +
                world.vehicle.driveline.gearbox.output_inertia * square(drive["gearbox.output_speed"]) / 2;
            for (std::size_t w = 0; w < 4; ++w) {
                sum += 1.2 * square(drive.wheel(w, "speed")) / 2;
            }
            return sum;
        };
        const double before = energy();
        drive.run(30);
        EXPECT_GT(std::abs(drive["body.z"]), 10);
        EXPECT_NEAR(energy() / before, 1, 0.001) << grade;
    }
}

TEST(Simulation, ASnapshotRunsOnToTheSameBits) {
    Drive drive(world_of("truck", {"start.speed=15"}, "split_friction"),
                {{"driver.selector", 1}, {"driver.brake", 1}});
    drive.run(0.7);
    Simulation copy = drive.simulation();
    for (int i = 0; i < 2000; ++i) {
        copy.step();
    }
    drive.run(2);
    EXPECT_TRUE(std::ranges::equal(copy.signals(), drive.simulation().signals()));
}

} // namespace
} // namespace driveloop
