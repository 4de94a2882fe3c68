#pragma once

#include "io/text/problems.h"
#include "io/udp/udp_socket.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// In the order of the rig's words for them.
enum class TelemetryFormat : std::uint8_t {
    outsim,
    outgauge,
    codemasters,
    forza_sled,
    forza_dash,
    forza_horizon,
    forza_2023,
    motionsim,
};

enum class TestAxis : std::uint8_t { none, surge, sway, heave, roll, pitch, yaw };

/// Multiplies one channel, such as "acceleration_x", or a whole group, such as "acceleration".
struct ChannelGain {
    std::string channel;
    double gain = 1;
};

/// One stream in a game's format. What the format's sources leave in doubt is a setting.
struct TelemetrySettings {
    std::string name;
    TelemetryFormat format = TelemetryFormat::outsim;
    Endpoint local{loopback, 0};
    Endpoint to;
    double rate = 60; ///< Hz
    bool filter = true;
    std::vector<ChannelGain> gains;
    /// Sends a movement of one axis in place of the vehicle's.
    TestAxis test_axis = TestAxis::none;

    /// Whether these go in the body's axes where the format is usually read as having the world's.
    bool velocity_in_body = false;
    bool acceleration_in_body = false;
    bool rotation_in_body = false;
    bool with_gravity = false; ///< accelerations are as an accelerometer reads them
    /// The vehicle's wheels in the packet's order. Empty for the format's own order of its corners.
    std::vector<std::string> wheels;
    int reverse_gear = 0; ///< the number that stands for it
    int neutral_gear = 0;
    std::optional<std::int32_t> identifier;
    unsigned blocks = 0; ///< OutSim's option mask; 0 for its short form
    Origin origin;
};

} // namespace driveloop
