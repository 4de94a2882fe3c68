#include "drivers/cockpit/keyboard_cockpit.h"

#include "tests/drivers/bare_signals.h"
#include "tests/drivers/virtual_cockpit.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <termios.h>
#include <unistd.h>

#include <cstdlib>

namespace driveloop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Key> decode(std::string_view bytes, KeyDecoder decoder = {}) {
    std::vector<Key> keys;
    for (const char byte : bytes) {
        if (const std::optional<Key> key = decoder.feed(byte)) {
            keys.push_back(*key);
        }
    }
    return keys;
}

TEST(KeyDecoder, ReadsArrowsInBothOfXtermsModesAndWithModifiers) {
    EXPECT_THAT(decode("\033[A\033OB\033[1;2C\033[DD"),
                ElementsAre(Key::faster, Key::slower, Key::right, Key::left, Key::drive));
}

TEST(KeyDecoder, DropsOtherSequencesWhole) {
    // F1 to F3 on xterm end in P, Q and R; F1 on Linux's console ends in A. Then Delete and Alt-q.
    EXPECT_THAT(decode("\033OP\033OQ\033OR\033[[A\033[3~\033qn"), ElementsAre(Key::neutral));
}

TEST(KeyDecoder, EscAloneSwallowsNothing) {
    KeyDecoder decoder;
    decoder.feed('\033');
    decoder.pause();
    EXPECT_THAT(decode("q", decoder), ElementsAre(Key::quit));
}

class KeyDriving : public testing::Test, protected Port {
protected:
    KeyDriving() { signals["steering.lock"] = 8; }

    void read(Tick& tick) noexcept override { controls.advance(tick); }
    void press(Key key, int times = 1) {
        for (int time = 0; time < times; ++time) {
            controls.press(key, signals.tick);
        }
    }
    double after(int milliseconds, std::string_view name) {
        for (int tick = 0; tick < milliseconds; ++tick) {
            signals.advance(*this);
        }
        return signals[name];
    }

    BareSignals signals;
    KeyControls controls{signals.table, KeyboardRole::driver};
};

TEST_F(KeyDriving, LeavesTheClutchToTheVehicleUnlessAnotherCockpitDrives) {
    KeyControls(signals.table, KeyboardRole::switches).advance(signals.tick);
    EXPECT_EQ(signals["driver.auto_clutch"], 0);
    EXPECT_EQ(after(1, "driver.auto_clutch"), 1);
}

TEST_F(KeyDriving, PedalsRampToTheirNotchAndStay) {
    press(Key::faster, 6);
    EXPECT_NEAR(after(50, "driver.throttle"), 0.2, 1e-9);
    EXPECT_EQ(after(5000, "driver.throttle"), 0.6);
    press(Key::slower);
    EXPECT_EQ(after(500, "driver.throttle"), 0);
    EXPECT_EQ(signals["driver.brake"], 0);
    press(Key::slower, 30);
    EXPECT_EQ(after(500, "driver.brake"), 1);
    press(Key::coast);
    EXPECT_EQ(after(500, "driver.brake"), 0);
}

TEST_F(KeyDriving, SteeringStaysWhenParkedAndIsGentleAndReturnsAtSpeed) {
    press(Key::right, 20);
    EXPECT_EQ(after(5000, "driver.steering"), -8);
    press(Key::left);
    EXPECT_EQ(after(2000, "driver.steering"), 0);

    signals["body.speed"] = 30;
    press(Key::left, 20);
    EXPECT_THAT(after(660, "driver.steering"), testing::AllOf(testing::Gt(0.2), testing::Lt(0.6)));
    EXPECT_EQ(after(1000, "driver.steering"), 0);
}

TEST_F(KeyDriving, AFaultLetsGoOfTheThrottleSoThatItCanBeArmed) {
    press(Key::faster, 5);
    EXPECT_EQ(after(500, "driver.throttle"), 0.5);
    signals["safety.fault"] = static_cast<double>(Fault::loop_stalled);
    EXPECT_EQ(after(500, "driver.throttle"), 0);
}

TEST_F(KeyDriving, BesideACockpitItWorksOnlyTheSwitches) {
    controls = KeyControls(signals.table, KeyboardRole::switches);
    signals["driver.throttle"] = 0.3;
    press(Key::full_brake);
    press(Key::more_retarder, 3);
    press(Key::less_retarder);
    press(Key::parking_brake);
    press(Key::park);
    EXPECT_EQ(after(500, "driver.throttle"), 0.3);
    EXPECT_EQ(signals["driver.brake"], 0);
    EXPECT_EQ(signals["driver.retarder"], 0.5);
    EXPECT_EQ(signals["driver.parking_brake"], 1);
    EXPECT_EQ(signals["driver.selector"], 2);
}

class KeyboardOnTerminal : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(unlockpt(keys), 0);
        terminal = open(ptsname(keys), O_RDWR | O_NOCTTY);
    }
    void TearDown() override {
        close(terminal);
        close(keys);
    }
    void type(std::string_view text) const {
        ASSERT_EQ(write(keys, text.data(), text.size()), std::ssize(text));
    }
    [[nodiscard]] tcflag_t local_modes() const {
        termios mode{};
        tcgetattr(terminal, &mode);
        return mode.c_lflag;
    }

    int keys = posix_openpt(O_RDWR | O_NOCTTY);
    int terminal = -1;
    BareSignals signals;
};

TEST_F(KeyboardOnTerminal, EnterArmsForOneTickAndQuitLeavesTheTerminalAsItWas) {
    const tcflag_t before = local_modes();
    {
        KeyboardCockpit keyboard(signals.table, KeyboardRole::switches, {}, terminal);
        EXPECT_EQ(local_modes() & (ICANON | ECHO | ISIG), ISIG);
        type("\r");
        ASSERT_TRUE(eventually(
            [&] { return signals.advance(keyboard) == Fault::none && signals["safety.arm"] == 1; }));
        signals.advance(keyboard);
        EXPECT_EQ(signals["safety.arm"], 0);
        EXPECT_FALSE(keyboard.finished());
        type("q");
        EXPECT_TRUE(eventually([&] { return keyboard.finished(); }));
    }
    EXPECT_EQ(local_modes(), before);
}

TEST_F(KeyboardOnTerminal, AClosedTerminalEndsTheRun) {
    const KeyboardCockpit keyboard(signals.table, KeyboardRole::driver, {}, terminal);
    close(std::exchange(keys, -1));
    EXPECT_TRUE(eventually([&] { return keyboard.finished(); }));
}

TEST_F(KeyboardOnTerminal, AFileIsNoKeyboard) {
    close(std::exchange(terminal, open("/dev/null", O_RDONLY)));
    EXPECT_THAT(refusal([&] {
                    const KeyboardCockpit keyboard(signals.table, KeyboardRole::driver, {"rig.toml", 4},
                                                   terminal);
                }),
                HasSubstr("rig.toml:4: the keyboard cannot drive"));
}

} // namespace
} // namespace driveloop
