#pragma once

#include "tests/fuzz/target.h"

#include <array>

// Each group of parsers takes at least one part, and gives the seeds that are shipped or computed.

namespace driveloop::fuzz {

void read_typed(const Parts& parts);
std::vector<Parts> typed_seeds();

void read_words(const Parts& parts);
std::vector<Parts> word_seeds();

void read_csv_file(const Parts& parts);
void read_vecto_file(const Parts& parts);
void read_tyre_file(const Parts& parts);
std::vector<Parts> table_seeds();

void read_terrain(const Parts& parts);
std::vector<Parts> terrain_seeds();

void read_recording(const Parts& parts);
std::vector<Parts> recording_seeds();

void read_can_file(const Parts& parts);
void hear_frames(const Parts& parts);
std::vector<Parts> frame_seeds();

void hear_view(const Parts& parts);
std::vector<Parts> view_seeds();

inline constexpr std::array motion_bases{"moog_mbe", "moog_2000e", "smc3", "thanos", "packet_base"};
void hear_datagrams(const Parts& parts);
std::vector<Parts> datagram_seeds();

void ask_station(const Parts& parts);
std::vector<Parts> station_seeds();

void read_settings(const Parts& parts);
std::vector<Parts> settings_seeds();
std::vector<Parts> settings_hints();

} // namespace driveloop::fuzz
