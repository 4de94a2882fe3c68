// The name of an input's first part chooses among the parsers of its target.

#include "tests/fuzz/targets/parsers.h"

namespace driveloop::fuzz {
namespace {

void feed_text(const Parts& parts) {
    (parts.front().name.find('.') == std::string::npos ? read_typed : read_table_file)(parts);
}

void feed_formats(const Parts& parts) {
    const std::string& name = parts.front().name;
    if (name == "run" || name.ends_with(".mcap")) {
        read_recording(parts);
    } else if (name.ends_with(".dbc") || name.ends_with(".log")) {
        read_can_file(parts);
    } else {
        read_terrain(parts);
    }
}

void feed_messages(const Parts& parts) {
    const std::string& name = parts.front().name;
    if (name == "slcan" || name == "cannelloni") {
        hear_frames(parts);
    } else if (name == "station" || name == "school") {
        ask_station(parts);
    } else {
        hear_datagrams(parts);
    }
}

} // namespace

std::vector<Target> all_targets() {
    const auto shipped_databases = [] { return files_in("config/dbc"); };
    return {{"text", feed_text, {typed_seeds, table_seeds}},
            {"formats", feed_formats, {terrain_seeds, recording_seeds, shipped_databases}},
            {"messages", feed_messages, {datagram_seeds, frame_seeds, station_seeds}},
            {"settings", read_settings, {settings_seeds}, settings_hints}};
}

} // namespace driveloop::fuzz
