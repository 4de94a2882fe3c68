#pragma once

#include "io/j1939/transport.h"
#include "io/text/problems.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// The nodes that the bench can play.
enum class J1939Role : std::uint8_t { engine, transmission, brakes, engine_brake, retarder };

struct J1939Usual {
    J1939Role role;
    std::string_view word;
    std::uint8_t address;
    std::uint8_t function; ///< in its NAME
};

inline constexpr std::array<J1939Usual, 5> j1939_roles{{{J1939Role::engine, "engine", 0, 0},
                                                        {J1939Role::transmission, "transmission", 3, 3},
                                                        {J1939Role::brakes, "brakes", 11, 9},
                                                        {J1939Role::engine_brake, "engine_brake", 15, 12},
                                                        {J1939Role::retarder, "retarder", 16, 13}}};

/// In the order of their bits in DM1.
enum class WarningLamp : std::uint8_t { protect, amber, red, malfunction, none };

struct TroubleCodeSettings {
    std::uint32_t spn = 0;
    unsigned fmi = 0;
    WarningLamp lamp = WarningLamp::amber;
    std::string signal; ///< the code is active while this is not 0; empty for always
    Origin origin;
};

struct J1939NodeSettings {
    J1939Role role = J1939Role::engine;
    std::uint8_t address = 0;
    std::uint64_t name = 0; ///< of two nodes that claim one address, the lower keeps it
    std::vector<TroubleCodeSettings> codes;
};

/// Times are in s.
struct J1939Settings {
    std::vector<J1939NodeSettings> nodes;
    PacketTimes packets;
    double claim_wait = 0.25; ///< after claiming an address from 128 to 247
    double dm1_period = 1;
    double dm1_timeout = 3;
    // Three periods of each command.
    double engine_timeout = 0.03;
    double retarder_timeout = 0.15;
    double xbr_timeout = 0.06;
    double tc1_timeout = 0.15;
};

} // namespace driveloop
