#include "tests/fuzz/targets/parsers.h"

namespace driveloop::fuzz {

std::vector<Target> all_targets() {
    return {{"settings", read_settings, settings_seeds, settings_hints},
            {"terrain", read_terrain, terrain_seeds},
            {"tables", read_table_file, table_seeds},
            {"typed", read_typed, typed_seeds},
            {"recordings", read_recording, recording_seeds},
            {"can_files", read_can_file, [] { return files_in("config/dbc"); }},
            {"can_frames", hear_frames, frame_seeds},
            {"datagrams", hear_datagrams, datagram_seeds},
            {"station", ask_station, station_seeds}};
}

} // namespace driveloop::fuzz
