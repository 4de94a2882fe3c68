#pragma once

#include "drivers/cockpit/joysticks.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// Vendor and product as lsusb prints them: "046d:c24f".
std::string usb_id(const DeviceIdentity& identity);
std::optional<DeviceIdentity> parse_usb_id(std::string_view text);

/// Whether the ids agree, and the name and path where `wanted` gives them. Links in a path are followed.
bool matches(const DeviceIdentity& wanted, const DeviceIdentity& found);

/// How to make a device appear that is plugged in but not listed. Without an id the rule has blanks to fill.
std::string udev_cure(const std::optional<DeviceIdentity>& identity);

/// Keeps each role of a cockpit tied to its own device, through unplugging and plugging back.
class DeviceRoles {
public:
    explicit DeviceRoles(Calibration calibration);

    void update(const std::vector<Joystick>& attached);
    /// The device in that role, valid until the next poll; null while it is missing.
    [[nodiscard]] const Joystick* operator[](std::size_t role) const noexcept { return roles_[role].device; }
    [[nodiscard]] bool complete() const noexcept;
    /// Throws BadInput that says why each empty role is empty. `rig` is the table that asked for the cockpit.
    void require_complete(const std::vector<Joystick>& attached, const Origin& rig) const;

private:
    struct Role {
        const Joystick* device = nullptr;
        int instance = -1;
        /// Any device up to this instance was there together with the role's own, and so is another one.
        int newest_stranger = -1;
    };

    [[nodiscard]] std::vector<const Joystick*> candidates(std::size_t role,
                                                          const std::vector<Joystick>& attached) const;
    /// A control of the role whose axis or button the device does not have, or null.
    [[nodiscard]] const ControlSettings* lacking(std::size_t role, const Joystick& device) const;
    [[nodiscard]] Problem explain(std::size_t role, const std::vector<Joystick>& attached) const;

    Calibration calibration_;
    std::vector<Role> roles_;
};

} // namespace driveloop
