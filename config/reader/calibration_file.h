#pragma once

#include "config/reader/section.h"
#include "drivers/cockpit/usb_settings.h"

#include <filesystem>
#include <string>

namespace driveloop {

/// The tables `devices`, `controls` and `motor` of a calibration file or of [rig.usb].
Calibration read_calibration(const Section& parent);
/// Throws BadInput.
Calibration load_calibration(const std::filesystem::path& file);
/// One line for `check`.
std::string summarise(const Calibration& calibration);

/// driveloop/calibration.toml in the user's XDG configuration folder.
std::filesystem::path default_calibration_file();
/// The text of a calibration file.
std::string to_toml(const Calibration& calibration);

} // namespace driveloop
