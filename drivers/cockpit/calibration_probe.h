#pragma once

#include "drivers/cockpit/joysticks.h"
#include "drivers/cockpit/motor.h"

#include <optional>
#include <vector>

namespace driveloop {

/// Every attached device at one moment.
using Snapshot = std::vector<Joystick>;

/// An axis or button that differs between two snapshots of the same devices.
struct Movement {
    std::size_t joystick = 0; ///< index into the snapshots
    std::size_t index = 0;
    bool is_axis = false;
    int rest = 0; ///< counts, for an axis
    int full = 0;
};

/// The axis that differs most, if by more than noise. The axis of `except` is passed over.
std::optional<Movement> moved_axis(const Snapshot& rest, const Snapshot& full,
                                   const std::optional<Movement>& except = std::nullopt);
/// The button that is down in `full` and up in `rest`, if there is just one.
std::optional<Movement> moved_button(const Snapshot& rest, const Snapshot& full);

/// What tells the device from the others attached: id and name, and for twins the socket that it is in.
DeviceIdentity lasting_identity(const Snapshot& attached, std::size_t joystick);

/// Pushes a free rim gently until it turns. Gives whether a positive level turns it left, or nothing if it
/// stayed still.
std::optional<bool> positive_turns_left(Joysticks& joysticks, int instance, const ControlSettings& wheel,
                                        Motor& motor, double peak_torque);

} // namespace driveloop
