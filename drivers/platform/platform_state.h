#pragma once

#include <cstdint>
#include <string_view>

namespace driveloop {

/// The values of `platform.state`. They are public: add to the end and never renumber.
enum class PlatformMode : std::uint8_t {
    parked = 0,
    rising = 1,
    ready = 2,   ///< at neutral, waiting for a vehicle that is being driven
    running = 3, ///< following the cues
    holding = 4, ///< up, and not following
    parking = 5,
    fault = 6,
};

/// The values of `platform.fault`. They are public: add to the end and never renumber.
enum class PlatformFault : std::uint8_t {
    none = 0,
    link_lost = 1,
    base_fault = 2,
    emergency_stop = 3,
    feedback_strayed = 4,
    simulation_stalled = 5,
    simulation_not_finite = 6,
    base_disengaged = 7,
    base_overdue = 8,
    stream_stalled = 9,
};

constexpr std::string_view name_of(PlatformMode mode) noexcept {
    switch (mode) {
    case PlatformMode::parked:
        return "parked";
    case PlatformMode::rising:
        return "rising";
    case PlatformMode::ready:
        return "ready";
    case PlatformMode::running:
        return "running";
    case PlatformMode::holding:
        return "holding";
    case PlatformMode::parking:
        return "parking";
    case PlatformMode::fault:
        return "fault";
    }
    return "unknown";
}

constexpr std::string_view describe(PlatformFault fault) noexcept {
    switch (fault) {
    case PlatformFault::none:
        return "no fault";
    case PlatformFault::link_lost:
        return "the link to the base was lost";
    case PlatformFault::base_fault:
        return "the base reported a fault";
    case PlatformFault::emergency_stop:
        return "the emergency stop was pressed";
    case PlatformFault::feedback_strayed:
        return "the base strayed from its command";
    case PlatformFault::simulation_stalled:
        return "the simulation stalled";
    case PlatformFault::simulation_not_finite:
        return "the simulation reached a non-finite state";
    case PlatformFault::base_disengaged:
        return "the base disengaged by itself";
    case PlatformFault::base_overdue:
        return "the base did not rise or park in time";
    case PlatformFault::stream_stalled:
        return "the host held up the stream to the base";
    }
    return "unknown fault";
}

} // namespace driveloop
