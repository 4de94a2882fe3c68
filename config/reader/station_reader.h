#pragma once

#include "config/reader/section.h"
#include "io/udp/udp_socket.h"
#include "rt_core/signals/signal_table.h"

#include <string>
#include <vector>

namespace driveloop {

inline constexpr std::uint16_t default_station_port = 28780;
inline constexpr const char* frozen_signal = "station.frozen";
inline constexpr const char* rewinds_signal = "station.rewinds";

/// The instructor's station. A path is empty if it was not given.
struct StationSettings {
    Endpoint local{loopback, default_station_port}; ///< port 0 takes any that is free
    Origin origin;                                  ///< where the port was named
    std::vector<std::string> hosts;                 ///< further names by which browsers may reach it
    std::string token_file;
    std::string records;
    std::string lessons;  ///< a folder of the school's own
    std::string vehicles; ///< likewise
};

/// Reads a rig's [station]. It opens no file.
StationSettings read_station(const Section& station);

/// What a rig with a station adds to the model. Only the live ports see them change, and never a recording.
std::vector<SignalInfo> station_signals();

} // namespace driveloop
