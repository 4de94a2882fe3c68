#pragma once

#include "io/text/problems.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

inline constexpr int axis_lowest = -32768;
inline constexpr int axis_highest = 32767;
/// The usual share of a pedal's travel that counts as released.
inline constexpr double pedal_dead_zone = 0.03;

struct DeviceIdentity {
    std::uint16_t vendor = 0;
    std::uint16_t product = 0;
    /// These tell apart devices that share an id. In settings, an empty one matches any.
    std::string name;
    std::string path;

    bool operator==(const DeviceIdentity&) const = default;
};

struct DeviceSettings {
    std::string role; ///< the user's word for it, such as "pedals"
    DeviceIdentity identity;
    Origin origin;
};

enum class ControlType : std::uint8_t {
    wheel,  ///< an axis with a centre, which gives an angle
    pedal,  ///< a sprung axis; the cockpit is at fault until it has been seen released
    lever,  ///< an axis that may stand anywhere
    hold,   ///< a button that gives `value` while it is down, as a gate of a shifter does
    push,   ///< like hold, but being down already when plugged in does not count
    set,    ///< a press sets the signal to `value`
    toggle, ///< a press switches the signal between `rest_value` and `value`
    step,   ///< a press adds `value` to the signal
};

constexpr bool is_axis(ControlType type) noexcept {
    return type == ControlType::wheel || type == ControlType::pedal || type == ControlType::lever;
}

/// Whether an input must be seen at 0 before a control may raise it: a stuck button must start nothing.
constexpr bool needs_fresh_press(std::string_view signal) noexcept {
    return signal == "safety.arm" || signal == "platform.engage";
}

/// Ties one axis or button to an input signal.
struct ControlSettings {
    std::string name;
    std::string signal;
    ControlType type = ControlType::pedal;
    std::size_t device = 0; ///< index into Calibration::devices
    std::size_t index = 0;  ///< of the axis or button

    int rest = 0;         ///< counts when released, or with the wheel centred
    int full = 0;         ///< counts when pressed, or at the wheel's left stop
    int opposite = 0;     ///< counts at the wheel's right stop
    double dead_zone = 0; ///< share of the travel from rest that counts as rest

    double rest_value = 0; ///< the signal at rest, in its own unit
    double value = 1;      ///< the signal at `full`; for a wheel, half the lock-to-lock angle in rad
    Origin origin;
};

/// The motor of the device that carries the wheel.
struct MotorSettings {
    double peak_torque = 0;       ///< N·m at the rim at full level
    bool positive_is_left = true; ///< which way a positive level turns the rim
    Origin origin;
};

/// What a cockpit is made of. These are facts of the hardware, which `driveloop calibrate` finds.
struct Calibration {
    std::vector<DeviceSettings> devices;
    std::vector<ControlSettings> controls;
    std::optional<MotorSettings> motor;

    /// The first control of type wheel, or null.
    [[nodiscard]] const ControlSettings* wheel() const noexcept {
        for (const ControlSettings& control : controls) {
            if (control.type == ControlType::wheel) {
                return &control;
            }
        }
        return nullptr;
    }
};

/// How the rim should feel.
struct ForceSettings {
    bool enabled = true;
    double gain = 0.4;    ///< share of `steering.torque` that is played: assistance beyond the vehicle's
    double damping = 0.3; ///< N·m·s/rad against the rim's rate, at rest
    /// The same from `damping_speed` up. A free rim and the vehicle's yaw weave together at speed unless it
    /// is this high, but it would make parking heavy.
    double damping_at_speed = 0.75;
    double damping_speed = 30; ///< m/s
    double friction = 0.15;    ///< N·m of the column and rack, beyond what the wheel has of its own
    double stop_stiffness = 8; ///< N·m/rad past the vehicle's lock
    double stop_damping = 0.6; ///< N·m·s/rad there, without which the delay would make the rim bounce
    double max_torque = 5;     ///< N·m; the motor's peak limits it too
    double max_slew = 150;     ///< N·m/s
    double ramp_in = 1;        ///< s from nothing to full force
    double fade_out = 0.3;     ///< s from full force to nothing
    double stall_time = 0.1;   ///< s without a tick, after which the force fades
    double update_rate = 200;  ///< Hz: the most calls that the device gets
};

struct UsbSettings {
    Calibration calibration;
    ForceSettings force;
    double timeout = 0.25; ///< s without a reading of the devices, after which the cockpit counts as silent
    int loop_priority = 0; ///< under SCHED_FIFO; the devices' thread asks for the next below
    Origin origin;         ///< of the rig's table
};

} // namespace driveloop
