#include "drivers/cockpit/calibration_probe.h"

#include "drivers/cockpit/controls.h"
#include "drivers/cockpit/device_match.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <thread>

namespace driveloop {
namespace {

/// Counts. A load-cell brake may use only a small part of its range.
constexpr int least_movement = 4000;

/// Event nodes are numbered anew on each connection, but udev keeps a link for each socket.
std::string socket_link(const std::string& node) {
    std::error_code absent;
    for (const auto& link : std::filesystem::directory_iterator("/dev/input/by-path", absent)) {
        if (!node.empty() && std::filesystem::canonical(link, absent) == node) {
            return link.path();
        }
    }
    return node;
}

} // namespace

std::optional<Movement> moved_axis(const Snapshot& rest, const Snapshot& full,
                                   const std::optional<Movement>& except) {
    std::optional<Movement> best;
    int furthest = least_movement;
    for (std::size_t joystick = 0; joystick < rest.size(); ++joystick) {
        for (std::size_t axis = 0; axis < rest[joystick].axes.size(); ++axis) {
            const Movement movement{joystick, axis, true, rest[joystick].axes[axis],
                                    full[joystick].axes[axis]};
            const bool excepted = except && except->joystick == joystick && except->index == axis;
            if (!excepted && std::abs(movement.full - movement.rest) > furthest) {
                furthest = std::abs(movement.full - movement.rest);
                best = movement;
            }
        }
    }
    return best;
}

std::optional<Movement> moved_button(const Snapshot& rest, const Snapshot& full) {
    std::vector<Movement> pressed;
    for (std::size_t joystick = 0; joystick < rest.size(); ++joystick) {
        for (std::size_t button = 0; button < rest[joystick].buttons.size(); ++button) {
            if (full[joystick].buttons[button] && !rest[joystick].buttons[button]) {
                pressed.push_back({.joystick = joystick, .index = button});
            }
        }
    }
    return pressed.size() == 1 ? std::optional(pressed.front()) : std::nullopt;
}

DeviceIdentity lasting_identity(const Snapshot& attached, std::size_t joystick) {
    DeviceIdentity identity = attached[joystick].identity;
    identity.path.clear();
    const auto alike = [&](const Joystick& other) { return matches(identity, other.identity); };
    if (std::ranges::count_if(attached, alike) > 1) {
        identity.path = socket_link(attached[joystick].identity.path);
    }
    return identity;
}

std::optional<bool> positive_turns_left(Joysticks& joysticks, int instance, const ControlSettings& wheel,
                                        Motor& motor, double peak_torque) {
    constexpr double greatest_torque = 1;  // N·m
    constexpr double greatest_level = 0.3; // in case the peak was given too low
    constexpr double clear_turn = 0.05;    // rad
    constexpr int steps = 100;

    std::optional<double> start;
    double turn = 0;
    for (int step = 0; step <= steps && std::abs(turn) < clear_turn; ++step) {
        const Joystick* device = find_instance(joysticks.poll(), instance);
        const double level = std::min(greatest_level, greatest_torque / peak_torque) * step / steps;
        if (!device || !motor.set_level(level) || (step % (steps / 4) == 0 && !motor.restart())) {
            break;
        }
        const double angle = axis_value(wheel, device->axes[wheel.index]);
        start = start.value_or(angle);
        turn = angle - *start;
        std::this_thread::sleep_for(std::chrono::milliseconds(15));
    }
    motor.set_level(0);
    return std::abs(turn) < clear_turn ? std::nullopt : std::optional(turn > 0);
}

} // namespace driveloop
