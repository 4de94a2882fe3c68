#pragma once

#include "drivers/cockpit/usb_settings.h"

#include <string>
#include <vector>

namespace driveloop {

/// One attached device, as last read.
struct Joystick {
    int instance = 0; ///< new on each connection, and always rising
    DeviceIdentity identity;
    bool has_motor = false;
    std::vector<int> axes; ///< counts; 0 until the device first reports
    /// The buttons, then four for each hat: up, right, down, left.
    std::vector<bool> buttons;
};

/// The game controllers that SDL sees. It, and any motor opened, must be made, used and ended on one thread.
class Joysticks {
public:
    /// Throws std::runtime_error if SDL cannot start.
    Joysticks();
    Joysticks(const Joysticks&) = delete;
    Joysticks& operator=(const Joysticks&) = delete;
    ~Joysticks();

    /// Notices devices that came or went, and reads the rest. It may block while SDL looks for devices.
    const std::vector<Joystick>& poll();

private:
    void drop_unplugged();
    void open_new();

    std::vector<Joystick> attached_;
    int newest_tried_ = -1;
};

/// Null if that connection has ended.
const Joystick* find_instance(const std::vector<Joystick>& attached, int instance);

} // namespace driveloop
