#include "drivers/cockpit/calibration_guide.h"

#include "drivers/cockpit/controls.h"
#include "io/text/strings.h"
#include "tests/drivers/virtual_cockpit.h"

#include <gmock/gmock.h>

#include <deque>
#include <numbers>

namespace driveloop {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

/// A scripted person, who checks that each request is the one expected.
class GuidedCalibration : public testing::Test, protected VirtualCockpit {
protected:
    struct Turn {
        std::string request;
        std::function<void()> act;
        std::string reply;
    };

    void answer(const std::string& request, const std::string& reply) {
        turns.push_back({request, [] {}, reply});
    }
    void move(const std::string& request, VirtualDevice& device, int axis, int counts) {
        turns.push_back({request, [&device, axis, counts] { device.axis(axis, counts); }, ""});
    }
    void work_axis(const std::string& request, VirtualDevice& device, int axis, int full, int rest) {
        move(request, device, axis, full);
        move("Let it go", device, axis, rest);
    }
    void work_button(const std::string& request, VirtualDevice& device, int button) {
        turns.push_back({request, [&device, button] { device.button(button, true); }, ""});
        turns.push_back({"Let it go", [&device, button] { device.button(button, false); }, ""});
    }
    void turn_wheel(const std::string& degrees = "") {
        move("left stop", *wheel, 0, -32000);
        move("right stop", *wheel, 0, 32400);
        move("Centre", *wheel, 0, 200);
        answer("How many degrees", degrees);
    }
    void press_pedals() {
        work_axis("throttle", *pedals, 2, floored, released);
        work_axis("brake", *pedals, 0, -20000, -32000);
    }
    void skip_extras() {
        answer("clutch", "s");
        answer("arms", "S");
        answer("selector", "k");
        answer("parking brake", " skip\r");
        answer("retarder", "s");
    }

    /// Runs the guide, and reads its result back from the text that would be stored.
    Calibration calibrate(const MotorOpener& open_motor = open_sdl_motor) {
        const auto ask = [&](const std::string& request) -> std::optional<std::string> {
            if (turns.empty()) {
                return std::nullopt;
            }
            const Turn turn = turns.front();
            turns.pop_front();
            EXPECT_THAT(request, HasSubstr(turn.request));
            turn.act();
            return turn.reply;
        };
        const Calibration found =
            guide_calibration({ask, [&](const std::string& news) { told += news; }}, open_motor);
        EXPECT_TRUE(turns.empty());
        const Document stored = Document::parse(to_toml(found), "stored.toml", FileKind::calibration);
        result = read_calibration(stored.root());
        stored.finish();
        return result;
    }

    [[nodiscard]] const ControlSettings& control(const std::string& name) const {
        return result.controls.at(static_cast<std::size_t>(
            std::ranges::find(result.controls, name, &ControlSettings::name) - result.controls.begin()));
    }
    [[nodiscard]] auto place(const std::string& name) const {
        return std::tuple(result.devices.at(control(name).device).role, control(name).type,
                          control(name).index);
    }

    std::deque<Turn> turns;
    std::string told;
    Calibration result;
};

TEST_F(GuidedCalibration, FindsAnHPatternWithRangeAndSplit) {
    turn_wheel();
    press_pedals();
    answer("clutch", "s");
    answer("arms", "s");
    answer("H-pattern", "h");
    for (const int gate : {1, 2, 3}) {
        work_button("gate " + std::to_string(gate), *shifter, gate);
    }
    answer("gate 4", "s");
    work_button("reverse", *shifter, 0);
    work_button("range", *shifter, 6);
    answer("stay where", "");
    work_button("splitter", *wheel, 3);
    answer("stay where", "no");
    answer("parking brake", "s");
    answer("retarder", "s");
    calibrate();

    EXPECT_THAT(place("gate_3"), FieldsAre("shifter", ControlType::hold, 3));
    EXPECT_THAT(place("range"), FieldsAre("shifter", ControlType::hold, 6));
    EXPECT_THAT(place("split"), FieldsAre("wheel", ControlType::toggle, 3));
    EXPECT_THAT((std::array{control("gate_1").value, control("gate_reverse").value, control("range").value}),
                testing::ElementsAre(1, -1, 3));
}

TEST_F(GuidedCalibration, FindsEveryControlOnThreeDevicesThatHadNotYetReported) {
    shifter.emplace("The \"H\" Schaltgerät \\ 2", 0x044f, 0xb660, 1, 8);
    turn_wheel("1080 deg");
    press_pedals();
    work_axis("clutch", *pedals, 1, floored, released);
    work_button("arms", *wheel, 9);
    answer("selector", "g");
    work_button("drive", *shifter, 2);
    work_button("reverse", *shifter, 7);
    answer("park", "s");
    work_axis("parking brake", *shifter, 0, 30000, -30000);
    work_button("more of it", *wheel, 4);
    work_button("less retarder", *wheel, 5);
    calibrate();

    EXPECT_THAT(result.devices.at(2).identity, FieldsAre(0x044f, 0xb660, "The \"H\" Schaltgerät \\ 2", ""));
    EXPECT_THAT(place("steering"), FieldsAre("wheel", ControlType::wheel, 0));
    EXPECT_THAT(place("throttle"), FieldsAre("pedals", ControlType::pedal, 2));
    EXPECT_THAT(place("arm"), FieldsAre("wheel", ControlType::push, 9));
    EXPECT_THAT(place("reverse"), FieldsAre("shifter", ControlType::hold, 7));
    EXPECT_THAT(place("parking_brake"), FieldsAre("shifter", ControlType::lever, 0));
    EXPECT_EQ(control("reverse").value, -1);
    EXPECT_EQ(control("less_retarder").value, -0.25);
    EXPECT_DOUBLE_EQ(axis_value(control("steering"), -32000), 3 * std::numbers::pi);
    EXPECT_EQ(axis_value(control("steering"), 200), 0);
    EXPECT_EQ(axis_value(control("throttle"), released), 0);
    EXPECT_EQ(axis_value(control("brake"), -20000), 1);
    EXPECT_FALSE(result.motor);
    EXPECT_THAT(told, HasSubstr("no force feedback"));
}

TEST_F(GuidedCalibration, TakesCombinedPedalsButNotOnePedalTwice) {
    turn_wheel();
    work_axis("throttle", *wheel, 1, floored, 0);
    work_axis("brake", *wheel, 1, floored, 0);
    work_axis("brake", *wheel, 1, 32767, 0);
    skip_extras();
    EXPECT_EQ(calibrate().devices.size(), 1U);
    EXPECT_THAT(told, HasSubstr(R"(already the control "throttle")"));
    EXPECT_EQ(axis_value(control("brake"), floored), 0);
    EXPECT_EQ(axis_value(control("throttle"), floored), 1);
}

TEST_F(GuidedCalibration, FindsWhichWayTheMotorTurnsWithAGentlePush) {
    for (const int counts_for_positive : {-1000, 1000}) {
        MotorLog log;
        log.on_call = [&](double level) { wheel->axis(0, level > 0.01 ? counts_for_positive : 200); };
        turn_wheel();
        press_pedals();
        skip_extras();
        answer("peak torque", "8 kg");
        answer("peak torque", "8,5 Nm");
        answer("hands off", "");
        ASSERT_TRUE(calibrate(log.opener()).motor);
        EXPECT_EQ(result.motor->peak_torque, 8.5);
        EXPECT_EQ(result.motor->positive_is_left, counts_for_positive < 0);
        EXPECT_LT(std::ranges::max(log.levels()) * 8.5, 0.2);
        EXPECT_EQ(log.level, 0);
    }
}

TEST_F(GuidedCalibration, GivesUpOnADeadPedalALostDeviceOrTheEndOfInput) {
    turn_wheel();
    for (int attempt = 0; attempt < 3; ++attempt) {
        work_axis("throttle", *pedals, 0, 300, 0);
    }
    EXPECT_THAT(refusal([&] { calibrate(); }),
                AllOf(HasSubstr("throttle pedal was not found"), HasSubstr("udev")));
    turns.push_back({"left stop", [&] { pedals.reset(); }, ""});
    EXPECT_THAT(refusal([&] { calibrate(); }), HasSubstr("unplugged"));
    EXPECT_THAT(refusal([&] { calibrate(); }), HasSubstr("the input ended"));
}

TEST(UsbRigFile, EachSlipIsRefusedAtItsLine) {
    struct Slip {
        const char *right, *wrong, *line, *cause;
    };
    for (const Slip& slip : {
             Slip{"30b7:1001", "30b7-1001", ":5:", "is not a USB id"},
             Slip{"30b7:1001", "046D:C24F", ":5:", "cannot be told apart"},
             Slip{"peak_torque = 10, ", "", ":7:", "peak_torque is missing"},
             Slip{"\"900 deg\"", "900", ":9:", "deg"},
             Slip{"right = 32767", "right = -100", ":9:", "between left and right"},
             Slip{"\"push\"", "\"toggle\"", ":10:", "fresh press"},
             Slip{"pressed = -32768, dead", "pressed = 32700, dead", ":13:", "counts apart"},
             Slip{"dead_zone", "deadzone", ":13:", "dead_zone"},
             Slip{R"("shifter", button = 1)", R"("stick", button = 1)", ":16:", "shifter"},
             Slip{"timeout = \"60 s\"", "calibration = \"mine.toml\"", ":3:", "one or the other"},
         }) {
        EXPECT_THAT(refusal([&] { usb_settings(replaced(three_devices, slip.right, slip.wrong)); }),
                    AllOf(HasSubstr(slip.line), HasSubstr(slip.cause)));
    }
}

TEST(UsbRigFile, AnAbsentCalibrationSaysHowToMakeIt) {
    EXPECT_THAT(refusal([] { usb_settings("[usb]\ncalibration = \"absent.toml\"\n"); }),
                AllOf(HasSubstr("rig.toml:2:"), HasSubstr("driveloop calibrate --output absent.toml")));
}

} // namespace
} // namespace driveloop
