#include "tests/support/drive.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

constexpr double psi = 6894.757; // Pa

class AirBraked : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Brakes, AirBraked, testing::Values("truck", "bus"),
                         [](const auto& test) { return test.param; });

std::pair<double, double> chamber_range(const Drive& drive) {
    return std::minmax({drive.wheel(0, "brake_pressure"), drive.wheel(1, "brake_pressure"),
                        drive.wheel(2, "brake_pressure"), drive.wheel(3, "brake_pressure")});
}

// 49 CFR 571.121, S5.3.3 and S5.3.4, timed from the pedal's first movement.
TEST_P(AirBraked, MeetsTheApplyAndReleaseTimesOfFmvss121) {
    Drive from_100_psi(world_of(GetParam(), {"vehicle.air.cut_out=100 psi", "vehicle.air.cut_in=85 psi",
                                             "vehicle.brakes.pressure=100 psi"}));
    from_100_psi.set("driver.brake", 1);
    EXPECT_TRUE(from_100_psi.run_until(0.45, [&] { return chamber_range(from_100_psi).first >= 60 * psi; }));
    EXPECT_GT(from_100_psi.time(), 0.13) << "air is slow: 30 ms of delay and 100 ms of lag at the least";

    Drive drive(world_of(GetParam()), {{"driver.brake", 1}});
    drive.run(1);
    ASSERT_GE(chamber_range(drive).first, 95 * psi);
    drive.set("driver.brake", 0);
    EXPECT_TRUE(drive.run_until(0.55, [&] { return chamber_range(drive).second <= 5 * psi; }));
}

TEST_P(AirBraked, PumpingWithTheEngineOffBringsTheWarningAndThenTheSpringBrakes) {
    Drive drive(world_of(GetParam()), {{"driver.ignition_off", 1}});
    const auto pump_until = [&](const std::string& signal, double level) {
        return drive.run_until(120, [&] {
            drive.set("driver.brake", as_number(std::fmod(drive.time(), 2) < 1));
            return drive[signal] >= level;
        });
    };
    ASSERT_TRUE(pump_until("air.low_warning", 1));
    EXPECT_GE(std::min(drive["air.front_tank"], drive["air.rear_tank"]), 60 * psi)
        << "S5.1.5 wants the warning by 60 psi";
    EXPECT_EQ(drive["brakes.parking"], 0);
    ASSERT_TRUE(pump_until("brakes.parking", 0.99));

    drive.set({{"driver.brake", 0}, {"driver.ignition_off", 0}, {"driver.starter", 1}});
    ASSERT_TRUE(drive.run_until(3, [&] { return drive["engine.running"] == 1; }));
    drive.set({{"driver.starter", 0}, {"driver.throttle", 0.3}});
    EXPECT_TRUE(drive.run_until(300, [&] { return drive["air.compressing"] == 0; }));
    EXPECT_EQ(drive["brakes.parking"] + drive["air.low_warning"], 0);
}

TEST(AirBrakes, AnApplicationUsesTheAirThatFillsItsChambers) {
    Drive drive(world_of("truck"), {{"driver.ignition_off", 1}});
    drive.set("driver.brake", 0.5);
    drive.run(3);
    EXPECT_NEAR(drive["air.front_tank"], 8.6 * bar - 3.5 * bar * 2 * 1.0 / 30, 1);
    EXPECT_NEAR(drive["air.rear_tank"], 8.6 * bar - 3.5 * bar * 2 * 1.3 / 45, 1);
}

TEST(AirBrakes, ChambersHaveAThresholdAndHysteresis) {
    Drive drive(world_of("truck"));
    const auto torque_at = [&](double pressure) {
        drive.set("driver.brake", pressure / (7 * bar));
        drive.run(4);
        return drive["wheel.1L.brake_torque"];
    };
    const double gain = 15000 / (6.65 * bar);
    EXPECT_EQ(torque_at(0.3 * bar), 0);
    EXPECT_NEAR(torque_at(2 * bar), gain * 1.65 * bar, 0.1);
    EXPECT_NEAR(torque_at(7 * bar), 15000, 0.1);
    EXPECT_NEAR(torque_at(2 * bar), gain * 1.75 * bar, 0.1);
}

TEST(AirBrakes, LoadSensingSparesTheEmptyRearAxle) {
    const Drive empty(world_of("truck", {"vehicle.payload.cargo.mass=0"}), {{"driver.brake", 1}});
    EXPECT_NEAR(empty["wheel.2L.brake_pressure"], 0.3 * bar + 0.43 * 6.7 * bar, 0.05 * bar);
    EXPECT_EQ(empty["wheel.1L.brake_pressure"], 7 * bar);
}

TEST(HydraulicBrakes, TheBoosterRunsDownWithTheEngineOff) {
    Drive drive(world_of("car"), {{"driver.ignition_off", 1}});
    std::vector<double> pressures;
    for (int stroke = 0; stroke < 20; ++stroke) {
        drive.set("driver.brake", 0.8);
        drive.run(1);
        pressures.push_back(drive["wheel.1L.brake_pressure"]);
        drive.set("driver.brake", 0);
        drive.run(1);
    }
    EXPECT_NEAR(pressures.front(), 0.8 * 130 * bar, 1);
    EXPECT_NEAR(pressures.back(), 0.8 * 130 * bar / 5, 0.1 * bar);
}

TEST(HydraulicBrakes, ReleaseEndsWhenTheAccumulatorIsFullUnlessThePumpRuns) {
    for (const bool pump : {false, true}) {
        SignalTable table;
        const HydraulicUnit unit({}, 4, 130 * bar, "", 0.001, table);
        HydraulicState state{.valves = std::vector<WheelValves>(4)};
        const std::vector<double> supplies(4, 100 * bar);
        std::vector<double> pressures(4);
        for (int i = 0; i < 4000; ++i) {
            const double releasing = as_number(i / 400 % 2 == 1);
            unit.update(state, {std::vector<WheelValves>(4, {releasing, releasing}), {}, pump}, supplies,
                        pressures);
        }
        EXPECT_NEAR(pressures[0], pump ? 0 : 100 * bar, 2 * bar);
    }
}

TEST(BrakeHeat, AStopWarmsTheDiscsByTheEnergyTakenAndTheyCoolExponentially) {
    Drive drive(world_of("car", {"start.speed=30", "vehicle.axle.1.brake_heat_capacity=3000",
                                 "vehicle.axle.2.brake_heat_capacity=3000", "vehicle.axle.1.brake_cooling=0",
                                 "vehicle.axle.2.brake_cooling=6", "vehicle.axle.2.brake_torque=0"}));
    drive.set("driver.brake", 0.5);
    drive.run(10);
    EXPECT_NEAR(2 * 3000 * (drive["wheel.1L.brake_temperature"] - ambient_temperature) /
                    drive["energy.brakes"],
                1, 1e-6);

    double temperature = ambient_temperature + 300;
    for (int i = 0; i < 500000; ++i) {
        warm(temperature, {.capacity = 3000, .cooling = 6}, 0, 1, 0.001);
    }
    EXPECT_NEAR(temperature - ambient_temperature, 300 * std::exp(-1), 0.001);
}

/// 10 km down 7 % at 50 km/h, with the brake pedal taking whatever cruise control's retarder does not.
Drive descend(bool with_retarder) {
    Drive drive(world_of("truck", {"ground.grade=-0.07", "start.speed=50 km/h", "run.step=0.004"}),
                {{"driver.selector", 1}, {"cruise.speed", with_retarder ? 50 / 3.6 : 0}});
    EXPECT_TRUE(drive.run_until(900, [&] {
        drive.set("driver.brake", clamp01(0.2 * (drive["body.speed"] - (with_retarder ? 56 : 50) / 3.6)));
        return drive["body.distance"] > 10000;
    }));
    return drive;
}

TEST(BrakeHeat, ALongDescentFadesTheBrakesUnlessTheRetarderIsUsed) {
    const Drive without = descend(false);
    EXPECT_GT(without["wheel.1L.brake_temperature"], zero_celsius + 400);
    EXPECT_GT(without["wheel.1L.brake_fade"], 0.3);
    const Drive with = descend(true);
    EXPECT_LT(with["wheel.1L.brake_temperature"], zero_celsius + 60);
    EXPECT_NEAR(with["body.speed"], 50 / 3.6, 0.3);
}

struct AdhesionCase {
    std::string vehicle;
    std::string load;
    double least; ///< share of the peak friction
};

/// The braking rate from 45 to 15 km/h over the friction (UN R13, annex 13), and the longest lock above 15
/// km/h.
std::pair<double, double> use_of_adhesion(const AdhesionCase& test, double friction, bool abs) {
    Drive drive(world_of(test.vehicle,
                         {test.load, "start.speed=55 km/h", "ground.friction=" + std::to_string(friction)}),
                {{"abs.off", as_number(!abs)}});
    drive.set("driver.brake", 1);
    double at_45 = 0;
    double longest_lock = 0;
    std::array<double, 4> last_rolling{};
    EXPECT_TRUE(drive.run_until(30, [&] {
        at_45 = drive["body.speed"] > 45 / 3.6 ? drive.time() : at_45;
        for (std::size_t w = 0; w < last_rolling.size(); ++w) {
            last_rolling[w] = drive.wheel(w, "slip") > -0.9 ? drive.time() : last_rolling[w];
            longest_lock = std::max(longest_lock, drive.time() - last_rolling[w]);
        }
        return drive["body.speed"] < 15 / 3.6;
    }));
    return {0.849 / (drive.time() - at_45) / friction, longest_lock};
}

TEST(Abs, UsesMostOfThePeakFrictionLadenAndEmptyWhereLockedWheelsDoNot) {
    for (const AdhesionCase& test :
         std::vector<AdhesionCase>{{"car", "vehicle.payload.driver.mass=75", 0.85},
                                   {"car", "vehicle.payload.driver.mass=450", 0.85},
                                   {"truck", "vehicle.payload.cargo.mass=0", 0.8},
                                   {"truck", "vehicle.payload.cargo.mass=6000", 0.8},
                                   {"bus", "vehicle.payload.passengers.mass=0", 0.8},
                                   {"bus", "vehicle.payload.passengers.mass=7000", 0.8}}) {
        for (const double friction : {0.3, 0.8}) {
            SCOPED_TRACE(test.load + " on " + std::to_string(friction));
            const auto [used, longest_lock] = use_of_adhesion(test, friction, true);
            EXPECT_GE(used, test.least);
            EXPECT_LE(longest_lock, 0.5);
            const auto [used_locked, lock] = use_of_adhesion(test, friction, false);
            EXPECT_TRUE(used_locked < test.least || lock == 0) << used_locked;
        }
    }
}

} // namespace
} // namespace driveloop
