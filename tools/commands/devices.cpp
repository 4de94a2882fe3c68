#include "drivers/cockpit/device_match.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/cli/command.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <thread>

namespace driveloop {
namespace {

struct DevicesRequest {
    bool json = false;
    bool watch = false;
};

std::vector<std::size_t> buttons_down(const Joystick& joystick) {
    std::vector<std::size_t> down;
    for (std::size_t button = 0; button < joystick.buttons.size(); ++button) {
        if (joystick.buttons[button]) {
            down.push_back(button);
        }
    }
    return down;
}

std::string as_json(const std::vector<Joystick>& attached) {
    using Json = nlohmann::ordered_json;
    Json devices = Json::array();
    for (const Joystick& joystick : attached) {
        devices.push_back({{"id", usb_id(joystick.identity)},
                           {"name", joystick.identity.name},
                           {"path", joystick.identity.path},
                           {"force_feedback", joystick.has_motor},
                           {"axes", joystick.axes},
                           {"buttons", joystick.buttons.size()},
                           {"buttons_down", buttons_down(joystick)}});
    }
    return Json{{"kind", "devices"}, {"version", 1}, {"devices", devices}}.dump(
               -1, ' ', false, Json::error_handler_t::replace) +
           '\n';
}

std::string live_values(const Joystick& joystick) {
    std::string text = "    axes";
    for (std::size_t axis = 0; axis < joystick.axes.size(); ++axis) {
        text += fmt::format("  {}: {:<6}", axis, joystick.axes[axis]);
    }
    text += "\n    buttons down";
    for (const std::size_t button : buttons_down(joystick)) {
        text += fmt::format("  {}", button);
    }
    return text + '\n';
}

std::string as_text(const std::vector<Joystick>& attached, bool live) {
    std::string text;
    for (const Joystick& joystick : attached) {
        const DeviceIdentity& identity = joystick.identity;
        text += fmt::format("{}  {}\n    {} axes, {} buttons, {}force feedback{}\n", usb_id(identity),
                            identity.name, joystick.axes.size(), joystick.buttons.size(),
                            joystick.has_motor ? "" : "no ",
                            identity.path.empty() ? "" : ", at " + identity.path);
        text += live ? live_values(joystick) : "";
    }
    return attached.empty() ? "No wheel, pedals or shifter is attached. The keyboard drives: driveloop run "
                              "--rig keyboard\n"
                            : text;
}

void watch(Joysticks& joysticks, bool json) {
    const StopSignals signals;
    const bool redraw = !json && isatty(STDOUT_FILENO) == 1;
    std::string shown;
    while (!StopSignals::requested() && std::cout) {
        std::string now = json ? as_json(joysticks.poll()) : as_text(joysticks.poll(), true);
        if (now != shown) {
            std::cout << (redraw ? "\x1b[H\x1b[JCtrl-C ends.\n\n" : "") << now << std::flush;
            shown = std::move(now);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
    }
}

ExitStatus list_devices(const DevicesRequest& request) {
    Joysticks joysticks;
    if (request.watch) {
        watch(joysticks, request.json);
    } else if (request.json) {
        std::cout << as_json(joysticks.poll());
    } else {
        std::cout << as_text(joysticks.poll(), false) << "\nIs a device missing?\n    "
                  << udev_cure(std::nullopt) << '\n';
    }
    return ExitStatus::done;
}

} // namespace

void declare_devices(const Command& program) {
    const auto request = std::make_shared<DevicesRequest>();
    const Command command =
        program.subcommand("devices", "List the USB wheels, pedals and shifters attached");
    command.flag("--watch", request->watch, "Show axes and buttons as they change, until Ctrl-C");
    command.flag("--json", request->json, "Print JSON; with --watch, one line for each change");
    command.action([request] { return list_devices(*request); });
}

} // namespace driveloop
