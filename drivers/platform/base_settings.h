#pragma once

#include "drivers/link/link_settings.h"
#include "io/packet/packet_layout.h"

#include <array>
#include <optional>
#include <vector>

namespace driveloop {

enum class BaseKind : std::uint8_t { moog_2000e, moog_mbe, thanos, smc3, packet };

/// What a Moog base's discrete emergency-stop bit is while the stop is pressed.
enum class StopSense : std::uint8_t { ignored, set, clear };

struct MoogSettings {
    double neutral_heave = -0.22;   ///< m, in the base's own axis, which points down
    std::array<bool, 6> reversed{}; ///< for each axis of a pose
    StopSense stop_sense = StopSense::ignored;
    bool send_twice = false;
};

/// For a controller that takes each actuator's position as a whole number.
struct ActuatorSettings {
    double bottom_count = 0; ///< at the ends of a leg's whole stroke
    double top_count = 0;
    std::vector<std::size_t> outputs;  ///< the controller's, from 0, for each leg; empty for the same order
    std::vector<std::size_t> reversed; ///< legs, from 0, whose count falls as they extend
    bool target_first = false;         ///< in SMC3's feedback
};

/// A motion base, and the rules by which it is driven.
struct BaseSettings {
    BaseKind kind = BaseKind::moog_mbe;
    LinkSettings link;
    double rate = 100; ///< packets a second

    double wait = 5;            ///< s for the base to answer at the start
    double quiet_time = 0;      ///< s of silence after which the base is known to have let go
    double timeout = 0.25;      ///< s without a reply, or without a packet sent, that is a fault
    double stray = 0.05;        ///< share of an axis's travel by which feedback may miss the command
    double response_time = 0.5; ///< s by which feedback may lag the command
    double fade_time = 2;       ///< s into and out of the cues
    double hold_time = 30;      ///< s for which a stalled simulation is waited for before parking
    double patience = 45;       ///< s for a base to rise or park by itself

    MoogSettings moog;
    ActuatorSettings actuators;
    PacketLayout command; ///< of a home-built base
    std::optional<PacketLayout> reply;
    Origin origin;

    [[nodiscard]] bool is_moog() const noexcept {
        return kind == BaseKind::moog_2000e || kind == BaseKind::moog_mbe;
    }
};

} // namespace driveloop
