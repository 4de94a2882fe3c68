#include "drivers/cockpit/device_match.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <utility>

namespace driveloop {
namespace {

bool parse_hex(std::string_view text, std::uint16_t& value) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, 16);
    return error == std::errc{} && end == text.end();
}

bool same_node(const std::string& a, const std::string& b) {
    std::error_code absent;
    return a == b || (!b.empty() && std::filesystem::canonical(a, absent) == b);
}

std::string label(const DeviceIdentity& identity) {
    return usb_id(identity) + (identity.name.empty() ? "" : " \"" + identity.name + "\"") +
           (identity.path.empty() ? "" : " at " + identity.path);
}

std::string list(const std::vector<Joystick>& attached) {
    std::string text;
    for (const Joystick& joystick : attached) {
        text += (text.empty() ? "" : ", ") + label(joystick.identity);
    }
    return text.empty() ? "nothing" : text;
}

} // namespace

std::string usb_id(const DeviceIdentity& identity) {
    return fmt::format("{:04x}:{:04x}", identity.vendor, identity.product);
}

std::optional<DeviceIdentity> parse_usb_id(std::string_view text) {
    const std::size_t colon = text.find(':');
    DeviceIdentity identity;
    if (colon == std::string_view::npos || !parse_hex(text.substr(0, colon), identity.vendor) ||
        !parse_hex(text.substr(colon + 1), identity.product)) {
        return std::nullopt;
    }
    return identity;
}

bool matches(const DeviceIdentity& wanted, const DeviceIdentity& found) {
    return wanted.vendor == found.vendor && wanted.product == found.product &&
           (wanted.name.empty() || wanted.name == found.name) &&
           (wanted.path.empty() || same_node(wanted.path, found.path));
}

std::string udev_cure(const std::optional<DeviceIdentity>& identity) {
    const std::string id = identity ? usb_id(*identity) : "VVVV:PPPP";
    return fmt::format(
        "Pedals with three axes and no buttons are taken for an accelerometer and hidden. If lsusb "
        "shows {}, put\n    this line in /etc/udev/rules.d/70-driveloop.rules and plug the device "
        "in again:\n    SUBSYSTEM==\"input\", ATTRS{{idVendor}}==\"{}\", ATTRS{{idProduct}}==\"{}\", "
        "ENV{{ID_INPUT_JOYSTICK}}=\"1\", ENV{{ID_INPUT_ACCELEROMETER}}=\"\", TAG+=\"uaccess\"",
        identity ? id : "the device as " + id, id.substr(0, 4), id.substr(5));
}

DeviceRoles::DeviceRoles(Calibration calibration)
    : calibration_(std::move(calibration)), roles_(calibration_.devices.size()) {}

void DeviceRoles::update(const std::vector<Joystick>& attached) {
    for (std::size_t index = 0; index < roles_.size(); ++index) {
        Role& role = roles_[index];
        role.device = find_instance(attached, role.instance);
        if (!role.device) {
            const std::vector<const Joystick*> found = candidates(index, attached);
            if (found.size() != 1 || lacking(index, *found.front())) {
                continue;
            }
            role.device = found.front();
            role.instance = role.device->instance;
        }
        role.newest_stranger = std::ranges::max_element(attached, {}, &Joystick::instance)->instance;
    }
}

bool DeviceRoles::complete() const noexcept {
    return std::ranges::all_of(roles_, [](const Role& role) { return role.device != nullptr; });
}

std::vector<const Joystick*> DeviceRoles::candidates(std::size_t role,
                                                     const std::vector<Joystick>& attached) const {
    std::vector<const Joystick*> found;
    for (const Joystick& joystick : attached) {
        const bool taken = std::ranges::find(roles_, joystick.instance, &Role::instance) != roles_.end();
        if (!taken && joystick.instance > roles_[role].newest_stranger &&
            matches(calibration_.devices[role].identity, joystick.identity)) {
            found.push_back(&joystick);
        }
    }
    return found;
}

const ControlSettings* DeviceRoles::lacking(std::size_t role, const Joystick& device) const {
    const auto found = std::ranges::find_if(calibration_.controls, [&](const ControlSettings& control) {
        return control.device == role &&
               control.index >= (is_axis(control.type) ? device.axes.size() : device.buttons.size());
    });
    return found == calibration_.controls.end() ? nullptr : &*found;
}

Problem DeviceRoles::explain(std::size_t role, const std::vector<Joystick>& attached) const {
    const DeviceSettings& wanted = calibration_.devices[role];
    const std::string device = fmt::format("the device \"{}\" ({})", wanted.role, label(wanted.identity));
    const std::vector<const Joystick*> found = candidates(role, attached);
    if (found.size() > 1) {
        return {wanted.origin, fmt::format("{} could be any of {} that are attached", device, found.size()),
                "Give its name or path, as driveloop devices shows them, or run driveloop calibrate."};
    }
    if (const ControlSettings* control = found.empty() ? nullptr : lacking(role, *found.front())) {
        return {control->origin,
                fmt::format("{} has no {} {} for the control \"{}\"", device,
                            is_axis(control->type) ? "axis" : "button", control->index, control->name),
                "Find the number with driveloop devices --watch, or run driveloop calibrate."};
    }
    return {wanted.origin, fmt::format("{} is missing; attached: {}", device, list(attached)),
            "Plug it in, or run driveloop calibrate if the cockpit has changed.\n    " +
                udev_cure(wanted.identity)};
}

void DeviceRoles::require_complete(const std::vector<Joystick>& attached, const Origin& rig) const {
    Problems problems;
    for (std::size_t role = 0; role < roles_.size(); ++role) {
        if (roles_[role].device) {
            continue;
        }
        const Problem problem = explain(role, attached);
        if (rig.file.empty() || problem.origin.file == rig.file) {
            problems.add(problem.origin, problem.cause, problem.remedy);
        } else {
            problems.add(rig, to_string({problem.origin, problem.cause, ""}), problem.remedy);
        }
    }
    problems.throw_if_any();
}

} // namespace driveloop
