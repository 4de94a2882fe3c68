#pragma once

#include <cstdint>
#include <string_view>

namespace driveloop {

/// The values of `safety.trip` and `safety.fault`. They are public: add to the end and never renumber.
enum class Fault : std::uint8_t {
    none = 0,
    not_armed = 1,
    cockpit_silent = 2,
    cockpit_restarted = 3,
    device_unplugged = 4,
    pedal_not_released = 5,
    non_finite_state = 6,
    loop_stalled = 7,
    exiting = 8,
    platform_fault = 9,
};

inline constexpr Fault last_fault = Fault::platform_fault;

/// Waiting to begin and shutting down hold the outputs at rest like any fault, but nothing has gone wrong.
constexpr bool is_failure(Fault fault) noexcept {
    return fault != Fault::none && fault != Fault::not_armed && fault != Fault::exiting;
}

constexpr std::string_view describe(Fault fault) noexcept {
    switch (fault) {
    case Fault::none:
        return "no fault";
    case Fault::not_armed:
        return "waiting for the cockpit to arm";
    case Fault::cockpit_silent:
        return "the cockpit went silent";
    case Fault::cockpit_restarted:
        return "the cockpit restarted";
    case Fault::device_unplugged:
        return "a cockpit device is unplugged";
    case Fault::pedal_not_released:
        return "a pedal has not been seen released";
    case Fault::non_finite_state:
        return "the simulation reached a non-finite state";
    case Fault::loop_stalled:
        return "the loop stalled";
    case Fault::exiting:
        return "the run is ending";
    case Fault::platform_fault:
        return "the motion platform has a fault";
    }
    return "unknown fault";
}

} // namespace driveloop
