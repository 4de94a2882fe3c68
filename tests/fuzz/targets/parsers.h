#pragma once

#include "tests/fuzz/target.h"

// Each group of parsers takes at least one part, and gives the seeds that are shipped or computed.

namespace driveloop::fuzz {

void read_typed(const Parts& parts);
std::vector<Parts> typed_seeds();

void read_table_file(const Parts& parts);
std::vector<Parts> table_seeds();

void read_terrain(const Parts& parts);
std::vector<Parts> terrain_seeds();

void read_recording(const Parts& parts);
std::vector<Parts> recording_seeds();

void read_can_file(const Parts& parts);
void hear_frames(const Parts& parts);
std::vector<Parts> frame_seeds();

void hear_datagrams(const Parts& parts);
std::vector<Parts> datagram_seeds();

void ask_station(const Parts& parts);
std::vector<Parts> station_seeds();

void read_settings(const Parts& parts);
std::vector<Parts> settings_seeds();
std::vector<Parts> settings_hints();

} // namespace driveloop::fuzz
