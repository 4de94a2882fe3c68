#include "tests/fuzz/targets/parsers.h"

namespace driveloop::fuzz {

std::vector<Target> all_targets() {
    return {{"settings", read_settings, settings_seeds, {".toml"}, settings_hints},
            {"toml", read_typed, typed_seeds, {"toml", "set"}},
            {"expressions", read_typed, typed_seeds, {"expression", "each", "speed"}},
            {"patterns", read_typed, typed_seeds, {"signals"}},
            {"journals", read_typed, typed_seeds, {"journal", "manifest"}},
            {"words", read_words, word_seeds},
            {"csv", read_csv_file, table_seeds, {".csv"}},
            {"vecto", read_vecto_file},
            {"tir", read_tyre_file, table_seeds, {".tir"}},
            {"opencrg", read_terrain, nullptr, {".crg"}},
            {"rasters", read_terrain, terrain_seeds, {".asc", ".png", ".tif"}},
            {"meshes", read_terrain, nullptr, {".obj", ".csv", ".xyz"}},
            {"recordings", read_recording, recording_seeds},
            {"dbc", read_can_file, [] { return files_in("config/dbc"); }, {".dbc"}},
            {"candump", read_can_file, nullptr, {".log"}},
            {"can_frames", hear_frames, frame_seeds},
            {"link", hear_datagrams, datagram_seeds, {"link", "lockstep"}},
            {"views", hear_view, view_seeds},
            {"packets", hear_datagrams, datagram_seeds, {"binary", "digits"}},
            {"bases", hear_datagrams, datagram_seeds, {motion_bases.begin(), motion_bases.end()}},
            {"station", ask_station, station_seeds}};
}

} // namespace driveloop::fuzz
