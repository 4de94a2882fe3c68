#include "tests/support/drive.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

struct Stop {
    double distance = 0;
    double sideways = 0;
    double longest_lock = 0; ///< s of any wheel, above 15 km/h
};

Stop brake_fully(const std::string& vehicle, bool abs, double steering) {
    Drive drive(world_of(vehicle, {"ground.friction=0.3", "start.speed=20", "vehicle.esp.enabled=false",
                                   abs ? "vehicle.abs.enabled=true" : "vehicle.abs.enabled=false"}));
    drive.set("driver.brake", 1);
    std::array<double, 4> last_rolling{};
    Stop stop;
    EXPECT_TRUE(drive.run_until(20, [&] {
        drive.set("driver.steering", drive.time() > 1 ? steering : 0);
        for (std::size_t w = 0; w < last_rolling.size(); ++w) {
            if (drive.wheel(w, "slip") > -0.9 || drive["body.speed"] < 15 / 3.6) {
                last_rolling[w] = drive.time();
            }
            stop.longest_lock = std::max(stop.longest_lock, drive.time() - last_rolling[w]);
        }
        return drive["body.speed"] < 0.05;
    }));
    stop.distance = drive["body.distance"];
    stop.sideways = drive["body.y"];
    return stop;
}

TEST(Abs, StopsShorterThanLockedWheelsOnIce) {
    for (const std::string vehicle : {"car", "truck"}) {
        const Stop locked = brake_fully(vehicle, false, 0);
        const Stop controlled = brake_fully(vehicle, true, 0);
        EXPECT_NEAR(locked.distance / (square(20) / (2 * 0.7 * 0.3 * standard_gravity)), 1, 0.04);
        EXPECT_LT(controlled.distance, 0.85 * locked.distance);
        EXPECT_GT(locked.longest_lock, 5);
        EXPECT_LT(controlled.longest_lock, 0.1);
    }
}

TEST(Abs, KeepsTheCarSteerable) {
    EXPECT_GT(brake_fully("car", true, 40 * degree).sideways, 3.5);
    EXPECT_LT(std::abs(brake_fully("car", false, 40 * degree).sideways), 0.5);
}

TEST(Brakes, TheFrontLocksFirstOnAnyRoad) {
    for (const std::string friction : {"0.3", "0.6", "0.9"}) {
        Drive drive(
            world_of("car", {"ground.friction=" + friction, "start.speed=45", "vehicle.abs.enabled=false"}));
        ASSERT_TRUE(drive.run_until(5, [&] {
            drive.set("driver.brake", drive.time() / 4);
            return std::min(drive["wheel.1L.slip"], drive["wheel.2L.slip"]) < -0.5;
        }));
        EXPECT_GT(drive["wheel.2L.slip"], -0.2) << friction;
    }
}

/// The greatest sideslip in a 0.7 Hz sine with a half-second dwell at its second peak.
double swerve(double amplitude, const Overrides& overrides) {
    Drive drive(world_of("car", overrides), {{"driver.selector", 1}});
    double sideslip = 0;
    drive.run(6, [&] {
        const double phase = std::min(drive.time(), std::max(0.75 / 0.7, drive.time() - 0.5)) * 0.7;
        drive.set("driver.steering", phase < 1 ? amplitude * std::sin(2 * math::pi * phase) : 0);
        sideslip = std::max(sideslip, std::abs(std::atan2(drive["body.vy"], drive["body.vx"])));
    });
    return sideslip;
}

TEST(Esp, CatchesASwerveThatSpinsTheCarWithoutIt) {
    for (const auto& [friction, speed, amplitude] :
         {std::tuple{"0.9", "28", 160.0}, {"0.9", "33", -250.0}, {"0.5", "25", 120.0}}) {
        Overrides overrides{std::string("ground.friction=") + friction, std::string("start.speed=") + speed};
        EXPECT_LT(swerve(amplitude * degree, overrides), 10 * degree) << friction << " " << speed;
        overrides.emplace_back("vehicle.esp.enabled=false");
        EXPECT_GT(swerve(amplitude * degree, overrides), 45 * degree) << friction << " " << speed;
    }
}

TEST(Esp, BrakesTheInnerRearWheelInUndersteer) {
    Drive drive(world_of("car", {"ground.friction=0.5", "start.speed=15"}));
    drive.run(3, [&] { drive.set("driver.steering", 80 * degree * drive.time()); });
    EXPECT_EQ(drive["esp.active"], 1);
    EXPECT_GT(drive["wheel.2L.brake_pressure"], 2 * bar);
    EXPECT_LT(drive["wheel.2R.brake_pressure"] + drive["wheel.1L.brake_pressure"] +
                  drive["wheel.1R.brake_pressure"],
              1 * bar);
}

TEST(Esp, CutsTheEngineWhenPowerKicksTheTailOut) {
    Drive drive(world_of("car", {"ground.friction=0.4", "start.speed=12"}),
                {{"driver.selector", 1}, {"driver.steering", 50 * degree}});
    drive.run(1);
    drive.set("driver.throttle", 1);
    double greatest_cut = 0;
    drive.run(6, [&] {
        greatest_cut = std::max(greatest_cut, drive["engine.demand"] - drive["engine.torque"]);
        ASSERT_LT(std::abs(drive["body.sideslip"]), 15 * degree);
    });
    EXPECT_GT(greatest_cut, 100);
}

/// Runs a bend with a fault raised after three seconds, and checks how the outputs come to rest.
void expect_smooth_rest(Drive& drive) {
    std::map<std::string, double> before;
    const std::map<std::string, double> most_per_step{{"driver.throttle", 0.004},
                                                      {"steering.torque", 0.05},
                                                      {"motion.sway", 0.0005},
                                                      {"motion.roll", 0.0006}};
    for (const auto& [name, most] : most_per_step) {
        before[name] = drive[name];
        EXPECT_NE(drive[name], 0) << name;
    }
    EXPECT_TRUE(drive.run_until(3, [&] {
        for (const auto& [name, most] : most_per_step) {
            EXPECT_NEAR(drive[name], before[name], most) << name;
            before[name] = drive[name];
        }
        return drive["safety.at_rest"] == 1;
    }));
    for (const auto& [name, value] : before) {
        EXPECT_NEAR(value, 0, 1e-9) << name;
    }
}

TEST(SafetyLatch, AFaultRestsTheOutputsUntilADeliberateArm) {
    Drive drive(
        world_of("car", {"start.speed=20"}),
        {{"driver.selector", 1}, {"driver.throttle", 0.3}, {"driver.steering", 0.4}, {"safety.arm", 1}});
    drive.run(3);
    drive.set("safety.trip", static_cast<double>(Fault::cockpit_silent));
    expect_smooth_rest(drive);
    const auto fault_after = [&](const InputValues& inputs) {
        drive.set(inputs);
        drive.run(0.01);
        return static_cast<Fault>(drive["safety.fault"]);
    };
    EXPECT_EQ(fault_after({{"safety.trip", 0}, {"driver.throttle", 0}}), Fault::cockpit_silent)
        << "arm was held all along";
    EXPECT_EQ(fault_after({{"safety.arm", 0}, {"driver.throttle", 0.5}}), Fault::cockpit_silent);
    EXPECT_EQ(fault_after({{"safety.arm", 1}}), Fault::cockpit_silent) << "the throttle is down";
    EXPECT_EQ(fault_after({{"safety.arm", 0}, {"driver.throttle", 0}}), Fault::cockpit_silent);
    EXPECT_EQ(fault_after({{"safety.arm", 1}}), Fault::none);
}

TEST(SafetyLatch, ANonFiniteStateFreezesTheVehicleAndEverySignalStaysFinite) {
    Drive drive(world_of("car", {"start.speed=20"}),
                {{"driver.selector", 1}, {"driver.throttle", 0.3}, {"driver.steering", 0.4}});
    drive.set("driver.brake", std::nan(""));
    drive.run(3);
    EXPECT_EQ(drive["safety.fault"], 0) << "an input that is not a number is ignored";
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): no input can break the state
    const_cast<State&>(drive.simulation().state()).vehicle.chassis().unit.spins[1] = std::nan("");
    expect_smooth_rest(drive);
    EXPECT_EQ(static_cast<Fault>(drive["safety.fault"]), Fault::non_finite_state);
    EXPECT_TRUE(
        std::ranges::all_of(drive.simulation().signals(), [](double value) { return std::isfinite(value); }));
}

} // namespace
} // namespace driveloop
