#include "config/reader/calibration_file.h"

#include "config/reader/document.h"
#include "drivers/cockpit/device_match.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

namespace driveloop {
namespace {

constexpr Range counts{.low = axis_lowest, .high = axis_highest};
constexpr Range control_index{.low = 0, .high = 1023};
/// Counts. Less than this between the ends of an axis is a slip, and would turn noise into full travel.
constexpr int least_span = 500;

/// In the order of ControlType.
std::vector<std::string> type_words() {
    return {"wheel", "pedal", "lever", "hold", "push", "set", "toggle", "step"};
}

DeviceSettings read_device(const std::string& role, const Section& table) {
    const std::size_t problems = table.problem_count();
    const std::string id = table.text("id");
    const std::optional<DeviceIdentity> parsed = parse_usb_id(id);
    if (!parsed && table.problem_count() == problems) {
        table.refuse("id", "\"" + id + "\" is not a USB id",
                     "Write vendor and product in hexadecimal, as driveloop devices does: \"046d:c24f\".");
    }
    DeviceIdentity identity = parsed.value_or(DeviceIdentity{});
    identity.name = table.text_or("name", "");
    identity.path = table.text_or("path", "");
    return {.role = role, .identity = identity, .origin = table.origin("id")};
}

std::vector<DeviceSettings> read_devices(const Section& tables) {
    std::vector<DeviceSettings> devices;
    for (const std::string& role : tables.keys()) {
        const std::size_t problems = tables.problem_count();
        const DeviceSettings device = read_device(role, tables.section(role));
        const auto twin = std::ranges::find(devices, device.identity, &DeviceSettings::identity);
        if (twin != devices.end() && tables.problem_count() == problems) {
            tables.refuse(role,
                          fmt::format(R"(the devices "{}" and "{}" cannot be told apart)", twin->role, role),
                          "If they are one device, list it once. If not, give each its name or path.");
        }
        devices.push_back(device);
    }
    return devices;
}

void read_wheel(const Section& table, ControlSettings& control) {
    const std::size_t problems = table.problem_count();
    control.full = table.whole_or("left", axis_lowest, counts);
    control.rest = table.whole_or("centre", 0, counts);
    control.opposite = table.whole_or("right", axis_highest, counts);
    const auto [low, high] = std::minmax(control.full, control.opposite);
    if ((control.rest < low + least_span || control.rest > high - least_span) &&
        table.problem_count() == problems) {
        table.refuse("centre", "the wheel's centre does not lie well between left and right",
                     "Read all three from driveloop devices --watch, or run driveloop calibrate.");
    }
    control.value = table.value("lock_to_lock", Quantity::angle, positive) / 2;
}

void read_travel(const Section& table, ControlSettings& control) {
    const std::size_t problems = table.problem_count();
    control.rest = table.whole("released", counts);
    control.full = table.whole("pressed", counts);
    if (std::abs(control.full - control.rest) < least_span && table.problem_count() == problems) {
        table.refuse("pressed", fmt::format("pressed and released are less than {} counts apart", least_span),
                     "Read both from driveloop devices --watch, or run driveloop calibrate.");
    }
}

/// Arming must be a deliberate act, and a throttle must prove itself released.
void check_safety(const Section& table, const ControlSettings& control) {
    if (needs_fresh_press(control.signal) && control.type != ControlType::push) {
        table.refuse("type", "only a fresh press of a button may arm or engage", R"(Write type = "push".)");
    } else if (control.signal == "safety.trip") {
        table.refuse("signal", "safety.trip is set by the loop alone", "Choose another input.");
    } else if (control.signal == "driver.throttle" && control.type == ControlType::lever) {
        table.refuse("type", "a lever is not checked for being released, so it may not work the throttle",
                     R"(Write type = "pedal".)");
    }
}

ControlSettings read_control(const std::string& name, const Section& table,
                             const std::vector<std::string>& roles) {
    const std::size_t problems = table.problem_count();
    ControlSettings control{.name = name, .signal = table.text("signal"), .origin = table.origin("signal")};
    control.type = static_cast<ControlType>(table.choice("type", type_words()));
    if (table.problem_count() == problems) {
        check_safety(table, control);
    }
    control.device =
        table.choice("device", roles, roles.size() == 1 ? std::optional<std::size_t>(0) : std::nullopt);
    control.index =
        static_cast<std::size_t>(table.whole(is_axis(control.type) ? "axis" : "button", control_index));
    if (is_axis(control.type)) {
        control.dead_zone =
            table.value_or("dead_zone", control.type == ControlType::wheel ? 0 : pedal_dead_zone,
                           Quantity::number, {.low = 0, .high = 0.4});
    }
    if (control.type == ControlType::wheel) {
        read_wheel(table, control);
        return control;
    }
    if (is_axis(control.type)) {
        read_travel(table, control);
    }
    control.value = table.value_or("value", control.value, Quantity::number);
    control.rest_value = table.value_or("rest_value", control.rest_value, Quantity::number);
    return control;
}

void check_shifter(const Section& tables, const std::vector<ControlSettings>& controls) {
    const bool has_gates = std::ranges::count(controls, "shifter.gate", &ControlSettings::signal) > 0;
    for (const ControlSettings& control : controls) {
        const bool is_gate = control.signal == "shifter.gate";
        const bool is_range = control.signal == "shifter.range";
        const Section table = tables.section(control.name);
        if (!has_gates && (is_range || control.signal == "shifter.split")) {
            table.refuse("signal", "there is no lever for this switch to work with",
                         R"(Give each gate a control with signal = "shifter.gate".)");
        } else if ((is_gate || is_range) && control.type != ControlType::step &&
                   (control.value != std::round(control.value) || control.value < (is_gate ? -1 : 0) ||
                    control.value > 16 || (is_range && !table.has("value")))) {
            table.refuse("value",
                         is_gate ? "this is not the number of a gate" : "the range needs a number of gates",
                         is_gate ? "Count them from 1 to 16, and give reverse -1."
                                 : "Give those that high range adds: value = 4 for a four-over-four.");
        }
    }
}

std::string toml_text(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        const bool plain = code >= ' ' && code != 0x7f && letter != '"' && letter != '\\';
        quoted += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", code);
    }
    return quoted + '"';
}

std::string control_toml(const ControlSettings& control, const Calibration& calibration) {
    std::string text =
        fmt::format("\n[controls.{}]\nsignal = {}\ntype = \"{}\"\ndevice = {}\n{} = {}\n", control.name,
                    toml_text(control.signal), type_words()[static_cast<std::size_t>(control.type)],
                    toml_text(calibration.devices[control.device].role),
                    is_axis(control.type) ? "axis" : "button", control.index);
    if (control.type == ControlType::wheel) {
        text +=
            fmt::format("left = {}\ncentre = {}\nright = {}\nlock_to_lock = \"{:.10g} deg\"\n", control.full,
                        control.rest, control.opposite, control.value * 360 / std::numbers::pi);
    } else {
        text += is_axis(control.type)
                    ? fmt::format("released = {}\npressed = {}\n", control.rest, control.full)
                    : "";
        text +=
            control.value == 1 && control.type != ControlType::set && !control.signal.starts_with("shifter.")
                ? ""
                : fmt::format("value = {}\n", control.value);
        text += control.rest_value == 0 ? "" : fmt::format("rest_value = {}\n", control.rest_value);
    }
    return is_axis(control.type) ? text + fmt::format("dead_zone = {}\n", control.dead_zone) : text;
}

} // namespace

Calibration read_calibration(const Section& parent) {
    Calibration calibration{.devices = read_devices(parent.section("devices"))};
    const std::vector<std::string> roles = parent.section("devices").keys();
    const Section controls = parent.section("controls");
    if (roles.empty() || controls.keys().empty()) {
        parent.refuse(roles.empty() ? "devices" : "controls",
                      "a cockpit needs at least one device and one control",
                      "driveloop calibrate writes both; docs/cockpit.md describes them.");
    }
    for (const std::string& name : controls.keys()) {
        calibration.controls.push_back(read_control(
            name, controls.section(name), roles.empty() ? std::vector<std::string>{"wheel"} : roles));
    }
    check_shifter(controls, calibration.controls);
    if (parent.has("motor")) {
        const Section motor = parent.section("motor");
        calibration.motor = MotorSettings{
            .peak_torque = motor.value("peak_torque", Quantity::torque, {.low = 0.5, .high = 50}),
            .positive_is_left = motor.choice("positive_turns", {"left", "right"}) == 0,
            .origin = parent.origin("motor")};
        if (!calibration.wheel()) {
            parent.refuse("motor", "there is a motor but no control of type \"wheel\"",
                          "Add the wheel, or remove the motor.");
        }
    }
    return calibration;
}

Calibration load_calibration(const std::filesystem::path& file) {
    const Document document = Document::load(file, FileKind::calibration);
    Calibration calibration = read_calibration(document.root());
    document.finish();
    return calibration;
}

std::string summarise(const Calibration& calibration) {
    std::string text;
    for (const DeviceSettings& device : calibration.devices) {
        text += fmt::format("{} {}, ", device.role, usb_id(device.identity));
    }
    return fmt::format("{}{} controls, {}", text, calibration.controls.size(),
                       calibration.motor ? fmt::format("a motor of {} N·m", calibration.motor->peak_torque)
                                         : "no force feedback");
}

std::filesystem::path default_calibration_file() {
    const auto folder_in = [](const char* variable) {
        const char* value = std::getenv(variable);
        return std::filesystem::path(value ? value : "");
    };
    // The XDG specification has a relative path ignored.
    const std::filesystem::path chosen = folder_in("XDG_CONFIG_HOME");
    return (chosen.is_absolute() ? chosen : folder_in("HOME") / ".config") / "driveloop" / "calibration.toml";
}

std::string to_toml(const Calibration& calibration) {
    std::string text = "# Written by driveloop calibrate. It may be edited: see docs/cockpit.md.\n"
                       "kind = \"calibration\"\nversion = 1\n";
    for (const DeviceSettings& device : calibration.devices) {
        text += fmt::format("\n[devices.{}]\nid = \"{}\"\nname = {}\n", device.role, usb_id(device.identity),
                            toml_text(device.identity.name));
        text += device.identity.path.empty() ? "" : "path = " + toml_text(device.identity.path) + "\n";
    }
    for (const ControlSettings& control : calibration.controls) {
        text += control_toml(control, calibration);
    }
    if (calibration.motor) {
        text += fmt::format("\n[motor]\npeak_torque = {} # N·m\npositive_turns = \"{}\"\n",
                            calibration.motor->peak_torque,
                            calibration.motor->positive_is_left ? "left" : "right");
    }
    return text;
}

} // namespace driveloop
