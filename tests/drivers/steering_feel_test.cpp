#include "drivers/cockpit/controls.h"
#include "drivers/cockpit/force_feedback.h"
#include "rt_core/world/model.h"
#include "tests/drivers/virtual_cockpit.h"
#include "tests/support/bad_input.h"
#include "tests/support/drive.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <deque>

namespace driveloop {
namespace {

TEST(SteeringFeel, AssistanceFallsLinearlyWithSpeed) {
    for (const auto& [speed, assistance] : {std::pair{"0", 0.9}, {"10", 0.7}, {"30", 0.5}}) {
        Drive drive(
            world_of("car", {std::string("start.speed=") + speed, "vehicle.steering.parking_assistance=0.9",
                             "vehicle.steering.assistance=0.5", "vehicle.steering.assistance_speed=20"}));
        drive.run(0.4, [&] { drive.set("driver.steering", std::min(drive.time(), 0.2)); });
        EXPECT_NEAR(drive["steering.torque"] / drive["steering.column_torque"], 1 - assistance, 0.002)
            << speed;
    }
}

/// The column's torque while the rim of a standing car is turned steadily through 180° to the left.
double parking_torque(const std::string& friction, double& front_load) {
    Drive drive(world_of("car", {"ground.friction=" + friction, "vehicle.steering.scrub_radius=0",
                                 "vehicle.steering.caster_trail=0"}));
    drive.run(3, [&] { drive.set("driver.steering", drive.time() * 180 * degree); });
    front_load = drive.wheel(0, "load") + drive.wheel(1, "load");
    return drive["steering.column_torque"];
}

TEST(SteeringFeel, ParkingTorqueIsNearGoughsFormulaAndGoesWithFriction) {
    double load = 0;
    const double dry = parking_torque("0.9", load);
    // μ/3 √(W³/p) for the axle, an empirical rule, with 2.3 bar in the tyres and a steering ratio of 16.
    const double gough = 0.9 / 3 * std::sqrt(load * load * load / 2.3e5) / 16;
    EXPECT_NEAR(-dry / gough, 1, 0.3);
    EXPECT_NEAR(parking_torque("0.3", load) / dry, 1.0 / 3, 0.05);
}

TEST(SteeringFeel, TheRimGoesLightBeforeTheFrontTyresReachTheirLimit) {
    Drive drive(world_of("car", {"start.speed=20", "vehicle.body.drag_area=0"}));
    double heaviest = 0;
    double side_force_then = 0;
    double greatest_side_force = 0;
    drive.run(3, [&] {
        drive.set("driver.steering", drive.time() * 100 * degree);
        const double side_force = drive.wheel(0, "fy") + drive.wheel(1, "fy");
        greatest_side_force = std::max(greatest_side_force, side_force);
        if (-drive["steering.torque"] > heaviest) {
            heaviest = -drive["steering.torque"];
            side_force_then = side_force;
        }
    });
    EXPECT_LT(side_force_then, 0.9 * greatest_side_force);
    EXPECT_GT(drive.wheel(0, "fy") + drive.wheel(1, "fy"), 0.85 * greatest_side_force);
    EXPECT_LT(-drive["steering.torque"], 0.9 * heaviest);
    // The pneumatic trail is gone, which leaves the caster's 20 mm.
    const double trail =
        -16 * drive["steering.column_torque"] / (drive.wheel(0, "fy") + drive.wheel(1, "fy"));
    EXPECT_NEAR(trail, 0.020, 0.004);
}

TEST(SteeringFeel, AKerbPullsTheRimToItsSideByTheLeverAtTheHub) {
    for (const double side : {1.0, -1.0}) {
        const WorldSettings world = world_of(
            "car", {"start.speed=3", "ground.kerb.one.x=5", "ground.kerb.one.y=" + std::to_string(side),
                    "ground.kerb.one.length=4", "ground.kerb.one.width=1", "ground.kerb.one.height=0.08"});
        Drive drive(world);
        const std::size_t wheel = side > 0 ? 0 : 1;
        const auto& chassis = drive.simulation().state().vehicle.chassis();
        const double radius = chassis.contacts[wheel].rolling_radius();
        double kick = 0;
        double by_lever = 0;
        drive.run(0.8, [&] {
            if (side * drive["steering.column_torque"] > kick) {
                kick = side * drive["steering.column_torque"];
                // Statics: the load's backward part, at the hub, which lies this far outboard of the kingpin.
                const double backward =
                    -drive.wheel(wheel, "load") * chassis.contacts[wheel].line_of_load()[0];
                by_lever = backward * (0.010 + radius * std::tan(13 * degree)) / 16;
            }
        });
        EXPECT_GT(kick, 5) << side;
        EXPECT_NEAR(kick / by_lever, 1, 0.15) << side;
    }
}

/// A motor's torque for a rim that is moved by hand, or left free, with no road under it.
struct RimBench {
    static constexpr double step = 1.0 / 1024;

    explicit RimBench(const ForceSettings& settings) : force(settings, {.peak_torque = 20}) { turn(1.1, 0); }

    double turn(double duration, double rate) {
        for (int tick = 0; tick * step < duration; ++tick) {
            time += step;
            angle += rate * step;
            force.demand(time, RoadFeel{.lock = 2});
            force.update(time, angle, *motor);
        }
        return force.torque();
    }

    MotorLog log;
    std::unique_ptr<Motor> motor = log.opener()(0);
    ForceFeedback force;
    double time = 0;
    double angle = 0;
};

TEST(SteeringFeel, FrictionOpposesTheRimAtAnyRateAndLetsGoAtRest) {
    RimBench bench({.damping = 0, .friction = 0.3, .update_rate = 256});
    EXPECT_DOUBLE_EQ(bench.turn(1, 0.5), -0.3);
    EXPECT_DOUBLE_EQ(bench.turn(0.5, -3), 0.3);
    EXPECT_EQ(bench.turn(3, 0), 0);
}

TEST(SteeringFeel, TheStopsAreASpringAtTheVehiclesLock) {
    RimBench bench({.friction = 0, .stop_stiffness = 20, .update_rate = 256});
    for (const auto& [angle, torque] : {std::pair{1.99, 0}, {2.1, -2}, {-2.2, 4}, {-3, 5}}) {
        bench.angle = angle;
        EXPECT_NEAR(bench.turn(0.5, 0), torque, 1e-9) << angle;
    }
}

TEST(SteeringFeel, ARimThatIsLeanedOnAStopSettlesThere) {
    const ForceSettings stiff{.stop_stiffness = 30, .stop_damping = 0.7, .update_rate = 500};
    for (const auto& [settings, inertia, delay] : {std::tuple{ForceSettings{}, 0.02, 5U},
                                                   {{}, 0.02, 20U},
                                                   {{}, 0.1, 5U},
                                                   {{}, 0.1, 20U},
                                                   {stiff, 0.02, 8U},
                                                   {stiff, 0.1, 8U}}) {
        RimBench bench(settings);
        std::deque<double> in_transit(delay);
        double rate = 0;
        double furthest = 0;
        for (int tick = 0; tick < 8 * 1024; ++tick) {
            in_transit.push_back(bench.turn(RimBench::step / 2, rate));
            rate += (2 + in_transit.front()) / inertia * RimBench::step;
            in_transit.pop_front();
            furthest = tick < 7 * 1024
                           ? 0
                           : std::max(furthest, std::abs(bench.angle - 2 - 2 / settings.stop_stiffness));
        }
        EXPECT_LT(furthest, 0.5 * degree) << inertia << " kg·m², " << delay << " ms";
    }
}

/// Buttons 0 to 4 are the gates and reverse, 5 the range and 6 the splitter; the axis is the clutch.
class GearLever : public testing::Test {
protected:
    void fit(const std::string& switches) {
        std::string rig = "[usb]\ndevices.lever.id = \"044f:b660\"\n[usb.controls]\n" + switches + '\n';
        for (const auto& [button, gate] : {std::pair{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, -1}}) {
            rig += "g" + std::to_string(button) +
                   R"( = { signal = "shifter.gate", type = "hold", button = )" + std::to_string(button) +
                   ", value = " + std::to_string(gate) + " }\n";
        }
        controls = usb_settings(rig).calibration.controls;
        map.emplace(controls, truck.simulation().table());
        readings.resize(controls.size());
        gear();
    }
    /// As it reaches the vehicle.
    double gear() {
        for (std::size_t index = 0; index < controls.size(); ++index) {
            readings[index].follow(controls[index], &device);
        }
        map->apply(readings, truck.simulation().inputs());
        truck.run(0.001);
        return truck["driver.gear"];
    }
    double into(std::size_t button) {
        std::fill_n(device.buttons.begin(), 5, false);
        EXPECT_EQ(gear(), 0);
        EXPECT_EQ(truck["driver.selector"], 0);
        device.buttons[button] = true;
        return gear();
    }

    static constexpr const char* range_and_split = R"(
        range = { signal = "shifter.range", type = "hold", button = 5, value = 4 }
        split = { signal = "shifter.split", type = "hold", button = 6 }
        clutch = { signal = "driver.clutch", type = "pedal", axis = 0, released = 0, pressed = 1000 })";

    Drive truck{world_of("truck_manual")};
    Joystick device{.axes = {0}, .buttons = std::vector<bool>(7)};
    std::vector<ControlSettings> controls;
    std::vector<DeviceReadings> readings;
    std::optional<ControlMap> map;
};

TEST_F(GearLever, FourGatesWithRangeAndSplitGiveSixteenGearsInOrder) {
    fit(range_and_split);
    int expected = 0;
    for (const bool high : {false, true}) {
        for (std::size_t gate = 0; gate < 4; ++gate) {
            for (const bool split : {false, true}) {
                device.buttons[5] = high;
                device.buttons[6] = split;
                EXPECT_EQ(into(gate), ++expected);
            }
        }
    }
    EXPECT_EQ(into(4), -1);
}

TEST_F(GearLever, TheRangeWaitsForNeutralAndTheSplitForTheClutch) {
    fit(range_and_split);
    EXPECT_EQ(into(3), 7);
    device.buttons[5] = device.buttons[6] = true;
    EXPECT_EQ(gear(), 7);
    device.axes[0] = 900;
    EXPECT_EQ(gear(), 8);
    EXPECT_EQ(into(0), 10);
}

TEST_F(GearLever, APlainLeverPutsTheGearboxInItsGearAndBackInNeutral) {
    fit(R"(range = { signal = "shifter.range", type = "toggle", button = 5, value = 4 })");
    truck.set("driver.clutch", 1);
    for (const auto& [press_range, button, engaged] :
         {std::tuple{false, 1U, 2}, {true, 1U, 6}, {true, 4U, -1}}) {
        device.buttons[5] = press_range;
        gear();
        device.buttons[5] = false;
        into(button);
        truck.run(1.5);
        EXPECT_EQ(truck["gearbox.gear"], engaged);
    }
    device.buttons[4] = false;
    gear();
    truck.run(0.5);
    EXPECT_EQ(truck["gearbox.gear"], 0);
}

TEST_F(GearLever, MistakesAreRefused) {
    EXPECT_THAT(refusal_of([&] { fit(R"(r = { signal = "shifter.range", type = "hold", button = 5 })"); }),
                says("rig.toml:4", "value = 4"));
    EXPECT_THAT(refusal_of([&] {
                    fit(R"(r = { signal = "shifter.gate", type = "hold", button = 5, value = 1.5 })");
                }),
                says("rig.toml:4", "not the number of a gate"));
    EXPECT_THAT(refusal_of([&] { fit(R"(r = { signal = "shifter.splitt", type = "hold", button = 5 })"); }),
                says("Did you mean shifter.split?"));
}

TEST(WheelProfiles, EachWheelFindsItsOwnAndIsRefusedAnother) {
    for (const auto& [id, profile] : {std::pair<std::string, std::string>{"046d:c24f", "g29"},
                                      {"046d:c262", "g920"},
                                      {"0eb7:0020", "fanatec"},
                                      {"044f:b66e", "thrustmaster"},
                                      {"044f:b696", "thrustmaster"},
                                      {"044f:b669", "thrustmaster"},
                                      {"16d0:0d5f", "simucube2"},
                                      {"16d0:0d60", "simucube2"},
                                      {"16d0:0d61", "simucube2"},
                                      {"1234:0001", "usb"}}) {
        const auto with = [&id](const std::string& rig) {
            constexpr const char* text = R"(extends = "{}"
                usb.devices.wheel.id = "{}"
                usb.controls.rim = {{ signal = "driver.steering", type = "wheel", axis = 0, lock_to_lock = "900 deg" }})";
            const Document document =
                Document::parse(fmt::format(fmt::runtime(text), rig, id), "mine.toml", FileKind::rig);
            return load_usb(read_usb(document.root().section("usb")));
        };
        EXPECT_EQ(profile_for(with(profile).calibration), profile);
        EXPECT_THAT(refusal_of([&] { with(profile == "g29" ? "g920" : "g29"); }), says("--rig " + profile));
    }
}

} // namespace
} // namespace driveloop
