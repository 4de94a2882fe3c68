#include "rt_core/world/model.h"
#include "rt_core/world/saved_state.h"
#include "tests/support/bad_input.h"
#include "tests/support/drive.h"

#include <gmock/gmock.h>

namespace driveloop {
namespace {

using testing::HasSubstr;

/// The 4×4 on endless soil, with a pool that is quick to reserve.
WorldSettings on_soil(const std::string& type, Overrides overrides = {}) {
    overrides.insert(overrides.begin(), {"ground.soil.field.type=" + type, "ground.soil_tiles=2048"});
    return world_of("offroad_4x4", overrides, "soft_field");
}

InputValues driving(double throttle) {
    return {{"driver.selector", 1}, {"driver.throttle", throttle}, {"traction.off", 1}};
}

double mean_of(Drive& drive, const std::string& name, double seconds) {
    double sum = 0;
    double count = 0;
    drive.run(seconds, [&] {
        sum += drive[name];
        ++count;
    });
    return sum / count;
}

class SoilAtStep : public testing::TestWithParam<std::string> {
protected:
    [[nodiscard]] static std::string step() { return "run.step=" + GetParam() + " us"; }
};

TEST_P(SoilAtStep, ParkedOnASlopeItStartsSettledAndNeitherSinksNorCreeps) {
    for (const char* type : {"dry_sand", "clayey_soil", "heavy_clay"}) {
        Drive drive(on_soil(type, {step(), "ground.grade=0.2", "start.heading=25 deg"}),
                    {{"driver.brake", 1}});
        const auto place = [&] { return Vec3{drive["body.x"], drive["body.y"], drive["body.z"]}; };
        const Vec3 start = place();
        EXPECT_LT(drive.peak("body.speed", 3), 1e-3) << type;
        const Vec3 rest = place();
        const double sinkage = drive["wheel.2L.sinkage"];
        drive.run(10);
        EXPECT_LT(norm(rest - start), 1e-4) << type;
        EXPECT_LT(norm(place() - rest), 1e-6) << type;
        EXPECT_NEAR(drive["wheel.2L.sinkage"], sinkage, 1e-6) << type;
        EXPECT_GT(sinkage, 0) << type;
    }
}

TEST_P(SoilAtStep, ItBrakesToRestOnASlopeAndStaysThere) {
    Drive drive(on_soil("sandy_loam", {step(), "ground.grade=-0.2", "start.speed=4"}),
                {{"driver.brake", 0.8}});
    drive.run(12);
    const double distance = drive["body.distance"];
    drive.run(5);
    EXPECT_LT(drive["body.distance"] - distance, 1e-5);
}

TEST_P(SoilAtStep, ItRollsSteadilyAndTheLedgerCloses) {
    Drive drive(on_soil("sandy_loam", {step(), "start.speed=6", "start.heading=20 deg"}), driving(0.6));
    const double height = drive["body.z"];
    drive.run(2, [&] { ASSERT_NEAR(drive["body.z"], height, 0.005); });
    EXPECT_LT(drive.peak("body.az", 2), 0.5);
    drive.set("driver.steering", 3);
    drive.run(8);
    EXPECT_GT(drive["energy.tyres"], 0.3 * drive["energy.engine"]);
    EXPECT_LT(std::abs(drive["energy.residual"]), 0.005 * drive["energy.engine"]);
    EXPECT_EQ(drive["soil.capped"], 0);
}

TEST_P(SoilAtStep, ItPassesBetweenHardGroundAndSoilWithoutAJolt) {
    for (const char* heading : {"0", "70 deg"}) {
        Drive drive(
            on_soil("sandy_loam",
                    {step(), "start.speed=2", "ground.soil.field.x=8", "ground.soil.field.length=6",
                     std::string("ground.soil.field.heading=") + heading, "ground.soil.field.width=100"}),
            driving(0.3));
        double load = drive["wheel.1L.load"];
        const double parked = load;
        double deepest = 0;
        double fastest = 0;
        double most = 0;
        EXPECT_TRUE(drive.run_until(30, [&] {
            deepest = std::max(deepest, drive["wheel.1L.sinkage"]);
            fastest =
                std::max(fastest, std::abs(drive["wheel.1L.load"] - load) / drive.simulation().step_length());
            load = drive["wheel.1L.load"];
            most = std::max(most, load);
            return drive["body.x"] > 24;
        }));
        EXPECT_GT(deepest, 0.02);
        EXPECT_LT(most, 2 * parked);
        EXPECT_LT(fastest, parked / 0.002) << "it takes over 2 ms to gain or lose its static load";
        EXPECT_EQ(drive["wheel.1L.sinkage"], 0);
    }
}

TEST_P(SoilAtStep, EverySoilSurvivesAWildDrive) {
    for (const char* type :
         {"dry_sand", "wet_hanamoto_loam", "heavy_clay", "wet_lean_clay", "snow", "wet_krc_fine"}) {
        Drive drive(on_soil(type, {step(), "start.speed=20", "ground.soil_tiles=256"}), driving(1));
        drive.run(8, [&] {
            drive.set("driver.steering", 8 * std::sin(drive.time()));
            drive.set("driver.brake", as_number(drive.time() > 6));
        });
        EXPECT_EQ(drive.simulation().state().safety.fault, Fault::none) << type;
        EXPECT_LT(drive["body.speed"], 20) << type;
        EXPECT_GT(drive["energy.tyres"], 0) << type;
        EXPECT_EQ(drive["soil.capped"], 0) << type;
    }
}

INSTANTIATE_TEST_SUITE_P(Microseconds, SoilAtStep, testing::Values("500", "1000", "5000"),
                         [](const auto& step) { return step.param; });

TEST(SoilDrive, RearWheelsRunInTheFrontWheelsRuts) {
    // With both axles alike, since a heavier wheel or a harder tyre cuts a rut of its own.
    Drive drive(on_soil("sandy_loam", {"start.speed=4", "vehicle.body.cg=[-1.651, 0, 1]",
                                       "vehicle.tyre.rear.vertical_stiffness=560 kN/m"}),
                driving(0.4));
    drive.run(3);
    EXPECT_LT(mean_of(drive, "wheel.2L.soil_resistance", 0.5),
              0.7 * mean_of(drive, "wheel.1L.soil_resistance", 0.5));
    EXPECT_GT(drive["wheel.2L.sinkage"], drive["wheel.1L.sinkage"]);
}

TEST(SoilDrive, SofterTyresSinkLessAndRollEasier) {
    Drive hard(on_soil("dry_sand", {"start.speed=6"}));
    Drive soft(on_soil("dry_sand", {"start.speed=6", "vehicle.tyre.front.pressure=1.5 bar"}));
    EXPECT_LT(mean_of(soft, "wheel.1L.sinkage", 0.5), 0.9 * mean_of(hard, "wheel.1L.sinkage", 0.5));
    EXPECT_LT(mean_of(soft, "wheel.1L.soil_resistance", 0.5),
              0.9 * mean_of(hard, "wheel.1L.soil_resistance", 0.5));
}

TEST(SoilDrive, ItBogsDownWithOpenDifferentialsAndDrivesOutWithThemLocked) {
    Drive drive(world_of("offroad_4x4", {}, "mud_rut"), driving(0.4));
    drive.set("driver.low_range", 1);
    drive.run(25);
    const double stuck_at = drive["body.x"];
    drive.run(5);
    EXPECT_GT(stuck_at, 6);
    EXPECT_NEAR(drive["body.x"], stuck_at, 0.1);
    EXPECT_GT(std::max(drive["wheel.1L.speed"], drive["wheel.2L.speed"]), 3);
    drive.set({{"driver.throttle", 0}, {"driver.brake", 1}});
    drive.run(3);
    drive.set({{"driver.diff_lock", 1}, {"driver.brake", 0}, {"driver.throttle", 0.6}});
    EXPECT_TRUE(drive.run_until(40, [&] { return drive["body.x"] > 18; })) << drive["body.x"];
}

TEST(SoilDrive, WithItsDifferentialsLockedItCrossesTheMudUnsteered) {
    Drive drive(world_of("offroad_4x4", {}, "mud_rut"), driving(0.4));
    drive.set({{"driver.low_range", 1}, {"driver.diff_lock", 1}});
    EXPECT_TRUE(drive.run_until(20, [&] { return drive["body.x"] > 18; })) << drive["body.x"];
    EXPECT_NEAR(drive["body.y"], 0, 1)
        << "its left wheels went through the mud, and its right ones beside it";
}

TEST(SoilDrive, SpinningWheelsDigIn) {
    const auto dug = [](const std::string& dig_depth) {
        Drive drive(on_soil("dry_sand", {"ground.grade=0.45", "ground.soil.field.dig_depth=" + dig_depth}),
                    driving(1));
        drive.set({{"driver.diff_lock", 1}, {"driver.low_range", 1}});
        drive.run(12);
        const State& state = drive.simulation().state();
        EXPECT_LT(std::abs(drive.simulation().model().soil.gained_mass(state.soil)), 0.01);
        return drive["wheel.2L.sinkage"];
    };
    EXPECT_GT(dug("5 mm"), dug("0") + 0.1);
}

TEST(SoilDrive, ARunResumedFromASnapshotIsTheSameBitForBit) {
    // In circles, so that it meets its own ruts, and with a pool that overflows.
    Drive drive(on_soil("sandy_loam", {"start.speed=5", "ground.soil_tiles=448"}), driving(0.6));
    drive.set("driver.steering", 10);
    Simulation& live = drive.simulation();
    Simulation snapshot = live;
    const auto run_on = [](Simulation& simulation) {
        std::vector<double> all;
        for (int tick = 0; tick < 8000; ++tick) {
            simulation.step();
            all.insert(all.end(), simulation.signals().begin(), simulation.signals().end());
        }
        return all;
    };
    drive.run(6);
    snapshot = live;
    const std::vector<double> first = run_on(live);
    EXPECT_GT(drive["soil.reused"], 0);
    drive.set("driver.steering", -10);
    drive.run(1);
    live = snapshot;
    EXPECT_TRUE(run_on(live) == first);
    EXPECT_TRUE(run_on(snapshot) == first);

    SoilState soil = live.state().soil;
    drive.run(0.01);
    EXPECT_LT(soil.tiles.copy_from(live.state().soil.tiles), 448U / 4);
}

TEST(SoilDrive, ASavedStateCostsWhatHasChangedAndOutlivesThoseBeforeIt) {
    Drive drive(on_soil("sandy_loam", {"start.speed=10", "ground.soil_tiles=16384"}), driving(0.8));
    Simulation& live = drive.simulation();
    const auto run_on = [&] {
        drive.run(1);
        return std::vector<double>(live.signals().begin(), live.signals().end());
    };
    drive.run(10);
    std::optional<SavedState> first(std::in_place, live);
    const double whole = drive["soil.tiles"] * tile_cells * sizeof(SoilCell);
    EXPECT_NEAR(static_cast<double>(first->soil_bytes()), whole, 0.1 * whole);
    EXPECT_LT(SavedState(live, &*first).soil_bytes(), 5000U) << "nothing has changed";
    drive.run(0.1);
    const SavedState second(live, &*first);
    EXPECT_LT(static_cast<double>(second.soil_bytes()), whole / 10);
    RecordProperty("bytes", std::to_string(first->soil_bytes()) + " " + std::to_string(second.soil_bytes()));
    first.reset();

    const std::vector<double> expected = run_on();
    second.restore(live);
    EXPECT_TRUE(run_on() == expected);
    live.start();
    second.restore(live);
    EXPECT_TRUE(run_on() == expected);
}

TEST(SoilDrive, BadSoilsAreRefusedWithTheCause) {
    const auto refusal = [](const std::string& type, const Overrides& overrides) {
        return refusal_of([&] { on_soil(type, overrides); });
    };
    EXPECT_THAT(
        refusal("krc_fine", {"vehicle.tyre.rear.width=40 mm", "ground.soil.field.cell=1 cm"}),
        AllOf(HasSubstr("not positive"), HasSubstr("0.04 m of axle 2"), HasSubstr("wider than 0.0411 m")));
    EXPECT_THAT(refusal("dry_sand", {"ground.soil.field.kc=0", "ground.soil.field.kphi=0"}),
                HasSubstr("at any width"));
    EXPECT_THAT(refusal("dry_snad", {}), HasSubstr("dry_sand"));
    EXPECT_THAT(refusal("dry_sand", {"ground.soil.field.cell=2 mm"}), HasSubstr("the most is 16384"));
    EXPECT_THAT(refusal("dry_sand", {"ground.soil.field.cell=0.4"}), HasSubstr("too coarse"));
    EXPECT_THAT(refusal("dry_sand", {"ground.soil_tiles=64"}),
                HasSubstr("cannot hold the soil under the wheels"));
    EXPECT_THAT(refusal("dry_sand", {"ground.soil_tiles=1000000"}), HasSubstr("out of range"));
    EXPECT_THAT(refusal("dry_sand", {"ground.soil.other.depth=1"}), HasSubstr("no type"));
    EXPECT_THAT(refusal("dry_sand", {"ground.soil.other.kc=1"}), HasSubstr("kphi is missing"));
}

} // namespace
} // namespace driveloop
