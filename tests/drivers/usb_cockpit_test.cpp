#include "drivers/cockpit/usb_cockpit.h"

#include "drivers/cockpit/device_match.h"
#include "io/text/strings.h"
#include "tests/drivers/bare_signals.h"
#include "tests/drivers/virtual_cockpit.h"

#include <gmock/gmock.h>

#include <numbers>

namespace driveloop {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Clock = std::chrono::steady_clock;

class UsbPort : public testing::Test, protected VirtualCockpit {
protected:
    void open(const UsbSettings& settings = usb_settings()) {
        port.emplace(settings, signals.table, motor.opener());
    }

    /// Opens the cockpit and takes it through the latch that a run begins with.
    void open_armed(const UsbSettings& settings = usb_settings()) {
        release_pedals();
        open(settings);
        signals["safety.fault"] = 1;
        EXPECT_EQ(signals.advance(*port), Fault::not_armed);
        signals["safety.fault"] = 0;
        EXPECT_EQ(signals.advance(*port), Fault::none);
    }

    bool tick_until(const std::function<bool()>& condition) {
        return eventually([&] {
            signals.advance(*port);
            return condition();
        });
    }
    bool reaches(std::string_view name, double value, double within = 0) {
        return tick_until([&] { return std::abs(signals[name] - value) <= within; });
    }
    bool raises(Fault fault) {
        return tick_until([&] { return signals.tick.trip == fault; });
    }
    bool plays(double level) {
        return tick_until([&] { return std::abs(motor.level - level) < 1e-9; });
    }

    /// Moves the rim and waits to see it, which shows that all done before has been read.
    void catch_up() {
        rim_is_left = !rim_is_left;
        wheel->axis(0, rim_is_left ? -100 : 100);
        ASSERT_TRUE(tick_until([&] { return signals["driver.steering"] * (rim_is_left ? 1 : -1) > 0; }));
    }
    void click(int button) {
        for (const bool down : {true, false}) {
            wheel->button(button, down);
            catch_up();
        }
    }

    void expect_no_throttle_from_silent_or_lost_pedals() {
        open();
        catch_up();
        EXPECT_EQ(signals.tick.trip, Fault::pedal_not_released);
        EXPECT_EQ(signals["driver.throttle"], 0);
        EXPECT_EQ(signals["driver.brake"], 0);

        release_pedals();
        ASSERT_TRUE(raises(Fault::not_armed));
        pedals->axis(0, floored);
        ASSERT_TRUE(reaches("driver.throttle", 1));
        pedals.reset();
        ASSERT_TRUE(tick_until([&] { return signals["driver.throttle"] != 1; }));
        EXPECT_EQ(signals["driver.throttle"], 0);
        EXPECT_EQ(signals.tick.trip, Fault::device_unplugged);
    }

    BareSignals signals;
    std::optional<UsbCockpit> port;
    bool rim_is_left = false;
};

TEST_F(UsbPort, ThreeDevicesSetTheirSignals) {
    open_armed();
    wheel->axis(0, -16384);
    EXPECT_TRUE(reaches("driver.steering", 225 * std::numbers::pi / 180, 1e-12));
    pedals->axis(0, -16384);
    EXPECT_TRUE(reaches("driver.throttle", 0.75, 1e-4));
    shifter->button(1, true);
    EXPECT_TRUE(reaches("driver.selector", -1));
    shifter->button(1, false);
    EXPECT_TRUE(reaches("driver.selector", 0));
    EXPECT_TRUE(port->can_arm());
}

TEST_F(UsbPort, ButtonsToggleAndStepFromWhereTheKeyboardLeftTheSignal) {
    open_armed();
    signals["driver.parking_brake"] = 1;
    click(1);
    EXPECT_EQ(signals["driver.parking_brake"], 0);
    click(1);
    EXPECT_EQ(signals["driver.parking_brake"], 1);
    for (const double expected : {0.5, 1.0, 1.0}) {
        click(2);
        EXPECT_EQ(signals["driver.retarder"], expected);
    }
}

TEST_F(UsbPort, AnyInputCanBeBoundByNameAndASlipIsNamed) {
    EXPECT_THAT(
        refusal([&] { open(usb_settings(replaced(three_devices, "driver.retarder", "crane.hoyst"))); }),
        AllOf(HasSubstr("rig.toml:12:"), HasSubstr("Did you mean crane.hoist?")));
    open_armed(usb_settings(replaced(three_devices, "driver.retarder", "crane.hoist")));
    click(2);
    EXPECT_EQ(signals["crane.hoist"], 0.5);
}

TEST_F(UsbPort, UntouchedOrUnpluggedPedalsGiveNoThrottle) {
    expect_no_throttle_from_silent_or_lost_pedals();
}

TEST_F(UsbPort, PedalsStillWorkBesideAWindowWithoutFocus) {
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);
    ASSERT_EQ(SDL_InitSubSystem(SDL_INIT_VIDEO), 0) << SDL_GetError();
    ASSERT_NE(SDL_CreateWindow("", 0, 0, 8, 8, SDL_WINDOW_HIDDEN), nullptr);
    ASSERT_EQ(SDL_GetKeyboardFocus(), nullptr);
    expect_no_throttle_from_silent_or_lost_pedals();
    port.reset();
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

TEST_F(UsbPort, PedalsPluggedBackMustBeSeenReleasedAgain) {
    open_armed();
    pedals.reset();
    ASSERT_TRUE(raises(Fault::device_unplugged));
    plug_pedals();
    ASSERT_TRUE(raises(Fault::pedal_not_released));
    EXPECT_EQ(signals["driver.throttle"], 0);
    release_pedals();
    EXPECT_TRUE(raises(Fault::none));
}

TEST_F(UsbPort, ALossThatIsOverByTheNextTickIsStillAFault) {
    open_armed();
    shifter.reset();
    plug_shifter();
    EXPECT_TRUE(raises(Fault::device_unplugged));
    EXPECT_TRUE(raises(Fault::none));
}

TEST_F(UsbPort, AnArmButtonThatIsDownWhenPluggedInDoesNotArm) {
    wheel->button(0, true);
    open_armed();
    catch_up();
    EXPECT_EQ(signals["safety.arm"], 0);
    wheel->button(0, false);
    catch_up();
    wheel->button(0, true);
    EXPECT_TRUE(reaches("safety.arm", 1));
}

TEST_F(UsbPort, AStaleReadingIsASilentCockpit) {
    open_armed();
    signals.tick.wall_ns =
        std::chrono::nanoseconds(Clock::now().time_since_epoch() + std::chrono::hours(1)).count();
    EXPECT_EQ(signals.advance(*port), Fault::cockpit_silent);
}

TEST_F(UsbPort, MissingPedalsAreNamedWithTheUdevCureInEitherOrder) {
    pedals.reset();
    for (int order = 0; order < 2; ++order) {
        EXPECT_THAT(
            refusal([&] { open(); }),
            AllOf(
                HasSubstr(R"(rig.toml:5: the device "pedals" (30b7:1001) is missing)"),
                HasSubstr(R"(ATTRS{idVendor}=="30b7", ATTRS{idProduct}=="1001", ENV{ID_INPUT_JOYSTICK}="1")"),
                Not(HasSubstr(R"(device "wheel")")), Not(HasSubstr(R"(device "shifter")"))));
        wheel.reset();
        plug_wheel();
    }
}

TEST_F(UsbPort, ATwinIsNeverBoundInALostDevicesPlace) {
    open_armed();
    VirtualDevice twin("Test Pedals", 0x30b7, 0x1001, 3, 0);
    twin.axis(0, released);
    twin.axis(1, released);
    catch_up();
    catch_up();
    pedals.reset();
    catch_up();
    catch_up();
    EXPECT_EQ(signals.advance(*port), Fault::device_unplugged);
}

TEST_F(UsbPort, DevicesWithOneIdAreToldApartByName) {
    VirtualDevice handbrake("Test Handbrake", 0x30b7, 0x1001, 3, 0);
    handbrake.axis(0, floored);
    EXPECT_THAT(refusal([&] { open(); }), HasSubstr("could be any of 2"));
    UsbSettings settings = usb_settings();
    settings.calibration.devices[1].identity.name = "Test Pedals";
    open_armed(settings);
    EXPECT_EQ(signals["driver.throttle"], 0);
}

TEST_F(UsbPort, AnAxisThatTheDeviceLacksIsRefused) {
    EXPECT_THAT(refusal([&] { open(usb_settings(replaced(three_devices, "axis = 1", "axis = 3"))); }),
                AllOf(HasSubstr("rig.toml:14:"), HasSubstr(R"(has no axis 3 for the control "brake")")));
}

TEST_F(UsbPort, AMotorThatCannotBeOpenedIsRefusedUnlessForceIsOff) {
    UsbSettings settings = usb_settings();
    EXPECT_THAT(refusal([&] { port.emplace(settings, signals.table); }),
                AllOf(HasSubstr("rig.toml:7:"), HasSubstr("write access")));
    settings.force.enabled = false;
    port.emplace(settings, signals.table);
    EXPECT_FALSE(port->moves_hardware());
}

TEST_F(UsbPort, ForceFadesWhenTheLoopStallsAndWhenThePortCloses) {
    open_armed();
    signals["steering.torque"] = 5;
    ASSERT_TRUE(plays(0.2)); // 40 % of 5 N·m, on a motor of 10
    EXPECT_TRUE(eventually([&] { return motor.level == 0; }));
    ASSERT_TRUE(plays(0.2));
    port.reset();
    const std::vector<double> levels = motor.levels();
    EXPECT_EQ(levels.back(), 0);
    EXPECT_LT(levels[levels.size() - 2], 0.02);
}

TEST_F(UsbPort, AMotorThatFailsIsAFaultUntilItOpensAgain) {
    open_armed();
    motor.broken = true;
    ASSERT_TRUE(raises(Fault::device_unplugged));
    motor.broken = false;
    EXPECT_TRUE(raises(Fault::none));
}

TEST_F(UsbPort, AWheelThatTakes5MsACallGetsNoMoreThanTheSetRate) {
    motor.on_call = [](double) { std::this_thread::sleep_for(std::chrono::milliseconds(5)); };
    UsbSettings settings = usb_settings();
    settings.force.update_rate = 100;
    const Clock::time_point began = Clock::now();
    open_armed(settings);
    ASSERT_TRUE(tick_until([&] {
        signals["steering.torque"] = 3 * std::sin(20 * signals.tick.time);
        return motor.calls >= 100;
    }));
    const int calls = motor.calls;
    EXPECT_LE(calls, 100 * std::chrono::duration<double>(Clock::now() - began).count() + 1);
}

TEST_F(UsbPort, ABlockedWheelHoldsUpNoTickAndThenGetsOnlyTheNewestForce) {
    std::atomic<bool> hold{false};
    std::atomic<bool> holding{false};
    motor.on_call = [&](double) {
        holding = hold.load();
        while (holding && hold) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    };
    UsbSettings settings = usb_settings();
    settings.force = {.gain = 1, .max_slew = 1e6, .ramp_in = 0.001, .stall_time = 60};
    open_armed(settings);
    hold = true;
    EXPECT_TRUE(tick_until([&] { return holding.load(); }));

    const std::size_t sent = motor.levels().size();
    for (int tick = 1; tick <= 1000; ++tick) {
        signals["steering.torque"] = tick * 0.003;
        signals.advance(*port);
    }
    hold = false;
    EXPECT_TRUE(plays(0.3));
    EXPECT_EQ(motor.levels().size(), sent + 1);
    port.reset();
}

TEST(Axis, TwoPedalsShareOneAxis) {
    const ControlSettings throttle{.rest = 0, .full = -32000};
    const ControlSettings brake{.rest = 0, .full = 32000};
    EXPECT_EQ(axis_value(throttle, -8000), 0.25);
    EXPECT_EQ(axis_value(brake, -8000), 0);
    EXPECT_EQ(axis_value(brake, 32767), 1);
}

TEST(Axis, ADeadZoneLeavesNoStepAndKeepsTheFullRange) {
    const ControlSettings wheel{.type = ControlType::wheel,
                                .rest = 1000,
                                .full = 21000,
                                .opposite = -9000,
                                .dead_zone = 0.1,
                                .value = 3};
    EXPECT_EQ(axis_value(wheel, 3000), 0);
    EXPECT_EQ(axis_value(wheel, 0), 0);
    EXPECT_DOUBLE_EQ(axis_value(wheel, 12000), 1.5);
    EXPECT_DOUBLE_EQ(axis_value(wheel, -4500), -1.5);
    EXPECT_EQ(axis_value(wheel, -32768), -3);
}

TEST(Axis, ALeverCountsOnceItHasReportedAndAWholeSignalIsRounded) {
    BareSignals signals;
    const ControlSettings lever{.signal = "driver.selector",
                                .type = ControlType::lever,
                                .rest = -30000,
                                .full = 30000,
                                .rest_value = 0,
                                .value = 2};
    ControlMap map({lever}, signals.table);
    DeviceReadings state;
    for (const auto& [counts, expected] : {std::pair{0, 0}, {25000, 2}, {0, 1}, {-20000, 0}}) {
        const Joystick device{.axes = {counts}};
        state.follow(lever, &device);
        map.apply({&state, 1}, signals.tick.inputs);
        EXPECT_EQ(signals["driver.selector"], expected) << counts;
    }
}

TEST(DeviceMatch, APathMayBeALinkToTheNode) {
    const std::filesystem::path link = testing::TempDir() + "driveloop_socket_" + std::to_string(getpid());
    std::filesystem::create_symlink("/dev/null", link);
    EXPECT_TRUE(matches({.path = link}, {.path = "/dev/null"}));
    EXPECT_FALSE(matches({.path = link}, {.path = "/dev/zero"}));
    std::filesystem::remove(link);
    EXPECT_FALSE(matches({.path = link}, {}));
}

} // namespace
} // namespace driveloop
