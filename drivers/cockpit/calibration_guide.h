#pragma once

#include "drivers/cockpit/motor.h"
#include "drivers/cockpit/usb_settings.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// The person at the cockpit.
struct Dialogue {
    /// Shows a request and waits for a line in reply; nothing once the input has ended.
    std::function<std::optional<std::string>(const std::string&)> ask;
    std::function<void(const std::string&)> tell;
};

/// A number, with a decimal point or comma, and perhaps one of the spellings of its unit after it.
std::optional<double> number_in_reply(std::string reply, const std::vector<std::string>& units);

/// Has the person work each control in turn, and finds its device, its axis or button, and its ends.
/// Throws BadInput if nothing is attached, a device goes, the input ends or a needed control never moves.
Calibration guide_calibration(const Dialogue& dialogue, const MotorOpener& open_motor = open_sdl_motor);

} // namespace driveloop
