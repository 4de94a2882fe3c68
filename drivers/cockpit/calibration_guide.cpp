#include "drivers/cockpit/calibration_guide.h"

#include "drivers/cockpit/calibration_probe.h"
#include "drivers/cockpit/device_match.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <numbers>

namespace driveloop {
namespace {

constexpr int attempts = 3;
constexpr int most_gates = 8;
constexpr double degree = std::numbers::pi / 180;

/// A control that the guide asks for, and what it becomes as an axis or as a button.
struct Wish {
    const char* name;
    const char* words;
    const char* signal;
    std::optional<ControlType> as_axis;
    std::optional<ControlType> as_button;
    double value = 1;
    bool needed = false;
};

using enum ControlType;
constexpr std::array pedals{
    Wish{"throttle", "the throttle pedal", "driver.throttle", pedal, {}, 1, true},
    Wish{"brake", "the brake pedal", "driver.brake", pedal, {}, 1, true},
    Wish{"clutch", "the clutch pedal", "driver.clutch", pedal, {}},
};
constexpr Wish arm{"arm", "the button that arms the cockpit", "safety.arm", {}, push};
constexpr Wish parking_brake{"parking_brake", "the parking brake", "driver.parking_brake", lever, toggle};
constexpr Wish retarder{
    "retarder", "the retarder's lever, or a button for more of it", "driver.retarder", lever, step, 0.25};
constexpr Wish less_retarder{
    "less_retarder", "a button for less retarder", "driver.retarder", {}, step, -0.25};
constexpr std::array selector{
    Wish{"drive", "the button or gate for drive", "driver.selector", {}, set, 1},
    Wish{"reverse", "the button or gate for reverse", "driver.selector", {}, set, -1},
    Wish{"park", "the button or gate for park", "driver.selector", {}, set, 2},
};
constexpr Wish neutral{"neutral", "the button for neutral", "driver.selector", {}, set, 0};

[[noreturn]] void give_up(const std::string& cause, const std::string& remedy) {
    throw BadInput({"driveloop calibrate"}, cause + "; nothing was stored", remedy);
}

class Guide {
public:
    Guide(const Dialogue& dialogue, const MotorOpener& open_motor)
        : dialogue_(&dialogue), open_motor_(&open_motor), first_(joysticks_.poll()) {}

    Calibration run() {
        introduce();
        find_wheel();
        for (const Wish& wish : pedals) {
            find(wish);
        }
        if (!find(arm)) {
            dialogue_->tell("  With no button for it, Enter on the keyboard arms.");
        }
        find_selector();
        find(parking_brake);
        if (find(retarder) && result_.controls.back().type == step) {
            find(less_retarder);
        }
        find_motor();
        return result_;
    }

private:
    /// The reply in lower case, without spaces.
    std::string ask(const std::string& request) {
        const std::optional<std::string> reply = dialogue_->ask(request);
        if (!reply) {
            give_up("the input ended before the last question",
                    "Run it in a terminal, and answer to the end.");
        }
        std::string plain;
        for (const char letter : *reply) {
            if (const auto code = static_cast<unsigned char>(letter); std::isspace(code) == 0) {
                plain += static_cast<char>(std::tolower(code));
            }
        }
        return plain;
    }

    /// Nothing for an empty reply.
    std::optional<double> ask_number(const std::string& request, double low, double high,
                                     const std::vector<std::string>& units) {
        for (std::string reply = ask(request); !reply.empty(); reply = ask(request)) {
            if (const auto number = number_in_reply(reply, units);
                number && *number >= low && *number <= high) {
                return number;
            }
            dialogue_->tell(fmt::format("  Give a number from {} to {}.", low, high));
        }
        return std::nullopt;
    }

    Snapshot snapshot() {
        const Snapshot& attached = joysticks_.poll();
        if (!std::ranges::equal(attached, first_, {}, &Joystick::instance, &Joystick::instance)) {
            give_up("a device was plugged in or unplugged meanwhile",
                    "Attach every device, then run it again.");
        }
        return attached;
    }

    Snapshot snapshot_after(const std::string& request) {
        ask(request + ", then press Enter.");
        return snapshot();
    }

    void introduce() {
        if (first_.empty()) {
            give_up("no wheel, pedals or shifter is attached",
                    "Plug them in, and check that driveloop devices lists them. The keyboard needs no "
                    "calibration.");
        }
        for (const Joystick& joystick : first_) {
            dialogue_->tell(fmt::format("Found {} {}", usb_id(joystick.identity), joystick.identity.name));
        }
    }

    /// The device takes the name of its role from the first control that is found on it.
    std::size_t device_for(const Movement& movement, const ControlSettings& control) {
        const auto known = std::ranges::find(used_, movement.joystick);
        if (known != used_.end()) {
            return static_cast<std::size_t>(known - used_.begin());
        }
        const DeviceIdentity identity = lasting_identity(first_, movement.joystick);
        const auto alike = [&](const Joystick& other) { return matches(identity, other.identity); };
        if (std::ranges::count_if(first_, alike) > 1) {
            give_up("two devices called \"" + identity.name + "\" cannot be told apart",
                    "Unplug one of them, then run it again.");
        }
        std::string role = control.name;
        if (control.signal == "shifter.gate" && control.value == 1) {
            role = "shifter";
        } else if (control.type == wheel || role == "throttle" || role == "drive") {
            role = control.type == wheel ? "wheel" : role == "drive" ? "shifter" : "pedals";
        }
        used_.push_back(movement.joystick);
        result_.devices.push_back({.role = role, .identity = identity});
        return used_.size() - 1;
    }

    void add(ControlSettings control, const Movement& movement) {
        control.device = device_for(movement, control);
        control.index = movement.index;
        control.rest = movement.rest;
        control.full = movement.full;
        dialogue_->tell(fmt::format("  {}: {} {} of {}", control.name, movement.is_axis ? "axis" : "button",
                                    movement.index, first_[movement.joystick].identity.name));
        result_.controls.push_back(std::move(control));
    }

    /// The control that already has this button, or this axis in this direction. Two pedals may share an
    /// axis.
    [[nodiscard]] const ControlSettings* owner_of(const Movement& movement) const {
        const auto owner = std::ranges::find_if(result_.controls, [&](const ControlSettings& control) {
            const bool two_halves =
                (control.full > control.rest) != (movement.full > movement.rest) &&
                std::abs(control.rest - movement.rest) < std::abs(control.full - movement.rest);
            return used_[control.device] == movement.joystick && control.index == movement.index &&
                   is_axis(control.type) == movement.is_axis && !two_halves;
        });
        return owner == result_.controls.end() ? nullptr : &*owner;
    }

    /// The centre comes last, since an axis that has not moved yet may never have reported.
    void find_wheel() {
        for (int attempt = 0; attempt < attempts; ++attempt) {
            const Snapshot left = snapshot_after("Turn the wheel to its left stop and hold it there");
            const Snapshot right = snapshot_after("Turn the wheel to its right stop and hold it there");
            const Snapshot centre = snapshot_after("Centre the wheel");
            if (std::optional<Movement> moved = moved_axis(right, left)) {
                const int right_stop = moved->rest;
                moved->rest = centre[moved->joystick].axes[moved->index];
                const double place =
                    static_cast<double>(moved->rest - right_stop) / (moved->full - right_stop);
                if (place > 0.35 && place < 0.65) {
                    add_wheel(*moved, right_stop);
                    return;
                }
            }
            dialogue_->tell("  No axis went from one end to the other and back to the middle.");
        }
        give_up("the wheel was not found", "See whether it moves in driveloop devices --watch.");
    }

    void add_wheel(const Movement& movement, int right_stop) {
        const double lock_to_lock =
            ask_number("How many degrees does it turn from stop to stop? Enter alone means 900.", 20, 3600,
                       {"deg", "degrees", "°"})
                .value_or(900);
        add({.name = "steering",
             .signal = "driver.steering",
             .type = wheel,
             .opposite = right_stop,
             .value = lock_to_lock * degree / 2},
            movement);
        steering_ = movement;
    }

    /// Gives false if the person skipped it.
    bool find(const Wish& wish) {
        for (int attempt = 0; attempt < attempts; ++attempt) {
            const std::string reply =
                ask(fmt::format("Push {} all the way and hold it, then press Enter.{}", wish.words,
                                wish.needed ? "" : " Or type s to skip it."));
            if (!wish.needed && reply.starts_with('s')) {
                return false;
            }
            const Snapshot full = snapshot();
            const Snapshot rest = snapshot_after("Let it go, or put it back");
            if (accept(wish, rest, full)) {
                return true;
            }
        }
        if (wish.needed) {
            give_up(fmt::format("{} was not found", wish.words),
                    "See whether it moves in driveloop devices --watch.\n    " + udev_cure(std::nullopt));
        }
        dialogue_->tell("  It is left out.");
        return false;
    }

    bool accept(const Wish& wish, const Snapshot& rest, const Snapshot& full) {
        std::optional<Movement> moved = wish.as_axis ? moved_axis(rest, full, steering_) : std::nullopt;
        if (!moved && wish.as_button) {
            moved = moved_button(rest, full);
        }
        if (!moved) {
            dialogue_->tell("  Nothing moved, or more than one button did.");
            return false;
        }
        if (const ControlSettings* owner = owner_of(*moved)) {
            dialogue_->tell("  That is already the control \"" + owner->name + "\".");
            return false;
        }
        add({.name = wish.name,
             .signal = wish.signal,
             .type = (moved->is_axis ? wish.as_axis : wish.as_button).value_or(pedal),
             .dead_zone = moved->is_axis ? pedal_dead_zone : 0,
             .value = moved->is_axis ? 1 : wish.value},
            *moved);
        return true;
    }

    void find_selector() {
        const std::string reply =
            ask("Is the selector buttons (b), a lever that stays in a gate (g), an H-pattern "
                "gear lever (h), or the keyboard (k)? Enter alone means buttons.");
        if (reply.starts_with('k')) {
            return;
        }
        if (reply.starts_with('h')) {
            find_h_pattern();
            return;
        }
        const bool gated = reply.starts_with('g');
        for (Wish wish : selector) {
            wish.as_button = gated ? hold : set;
            find(wish);
        }
        if (!gated) {
            find(neutral);
        }
    }

    void find_h_pattern() {
        int gates = 0;
        for (; gates < most_gates; ++gates) {
            const std::string name = fmt::format("gate_{}", gates + 1);
            const std::string words = fmt::format("the lever into gate {}", gates + 1);
            if (!find({name.c_str(), words.c_str(), "shifter.gate", {}, hold, gates + 1.0})) {
                break;
            }
        }
        if (gates == 0) {
            return;
        }
        find({"gate_reverse", "the lever into reverse", "shifter.gate", {}, hold, -1});
        find_switch(
            {"range", "the range switch to high", "shifter.range", {}, hold, static_cast<double>(gates)});
        find_switch({"split", "the splitter to high", "shifter.split", {}, hold});
    }

    void find_switch(const Wish& wish) {
        if (find(wish) && ask("Does it stay where it is put (y), or spring back (n)? Enter alone means y.")
                              .starts_with('n')) {
            result_.controls.back().type = toggle;
        }
    }

    void find_motor() {
        const Joystick& device = first_[used_.front()];
        std::unique_ptr<Motor> motor;
        try {
            motor = (*open_motor_)(device.instance);
        } catch (const std::runtime_error& error) {
            dialogue_->tell(fmt::format("The wheel will have no force feedback: {}", error.what()));
            return;
        }
        const std::optional<double> peak = ask_number(
            "What is the wheel's peak torque in N·m, by its maker? Too low a figure makes every force too "
            "strong. Enter alone means no force feedback.",
            0.5, 50, {"nm", "n·m", "n.m"});
        for (int attempt = 0; peak && attempt < attempts; ++attempt) {
            snapshot_after("The motor will turn the wheel a little. Centre it and take your hands off");
            if (const auto left = positive_turns_left(joysticks_, device.instance, result_.controls.front(),
                                                      *motor, *peak)) {
                result_.motor = MotorSettings{.peak_torque = *peak, .positive_is_left = *left};
                dialogue_->tell(fmt::format("  A positive force turns it {}.", *left ? "left" : "right"));
                return;
            }
            dialogue_->tell("  It did not turn.");
        }
        dialogue_->tell("The wheel will have no force feedback.");
    }

    const Dialogue* dialogue_;
    const MotorOpener* open_motor_;
    Joysticks joysticks_;
    Snapshot first_;
    std::vector<std::size_t> used_; ///< for each device of the result, its place in a snapshot
    std::optional<Movement> steering_;
    Calibration result_;
};

} // namespace

std::optional<double> number_in_reply(std::string reply, const std::vector<std::string>& units) {
    std::ranges::replace(reply, ',', '.');
    double number = 0;
    const auto [end, error] = std::from_chars(reply.data(), reply.data() + reply.size(), number);
    const bool unit_fits = *end == '\0' || std::ranges::find(units, end) != units.end();
    return error == std::errc{} && unit_fits ? std::optional(number) : std::nullopt;
}

Calibration guide_calibration(const Dialogue& dialogue, const MotorOpener& open_motor) {
    return Guide(dialogue, open_motor).run();
}

} // namespace driveloop
