#pragma once

#include "config/reader/calibration_file.h"

#include <filesystem>
#include <string>

namespace driveloop {

/// [rig.usb] as it is written. Its calibration is either inline or in a file that is not yet opened, so that
/// a rig can be checked, and a recording replayed, on a computer without the cockpit.
struct UsbRig {
    UsbSettings settings;
    std::filesystem::path calibration_file; ///< empty if the rig gives the controls itself
    std::vector<std::string> made_for; ///< USB ids, or vendors, of the wheels that it suits; empty for any
    Origin made_for_origin;
};

UsbRig read_usb(const Section& usb);

/// The settings with the calibration file read in. Throws BadInput if it is absent or wrong.
UsbSettings load_usb(const UsbRig& rig);

/// The shipped rig that is made for the calibration's wheel, or else the plain one.
std::string profile_for(const Calibration& calibration);

/// One line for `check`.
std::string summarise(const UsbRig& rig);

} // namespace driveloop
