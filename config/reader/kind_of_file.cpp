#include "config/reader/kind_of_file.h"

#include "config/reader/ground/terrain_file.h"
#include "config/reader/toml/loader.h"
#include "io/text/csv_table.h"
#include "io/text/strings.h"

#include <algorithm>
#include <filesystem>

namespace driveloop {
namespace {

/// Top-level keys that only one kind of file has.
constexpr auto telltales = std::to_array<std::pair<FileKind, std::string_view>>({
    {FileKind::vehicle, "body axle"},
    {FileKind::spec, "class known target"},
    {FileKind::campaign, "scenario sweep suite set"},
    {FileKind::comparison, "compare first_row hold_speed input"},
    {FileKind::scenario, "vehicle ground rig start run step check measure path animation fault lesson"},
    {FileKind::rig, "udp usb view keyboard timing platform can hand_over packet telemetry station"},
    {FileKind::calibration, "devices controls"},
    {FileKind::ground,
     "friction grade cross_grade surface base height_map survey mesh crg rough road hills slope "
     "side_slope step ramp bump kerb half_round ditch pothole surface_map patch soil"},
});

std::optional<FileKind> kind_by_parent(const Node& extends, int files_left);

std::optional<FileKind> find_kind(const std::string& path, int files_left) {
    if (is_terrain_file(path)) {
        return FileKind::ground;
    }
    Node table = parse_toml(read_text_file(path, toml_size_limit));
    if (const auto declared = declared_kind(table)) {
        return declared;
    }
    const Node* extends = table.find("extends");
    if (const auto kind = extends != nullptr ? kind_by_parent(*extends, files_left - 1) : std::nullopt) {
        return kind;
    }
    for (const auto& [kind, keys] : telltales) {
        if (std::ranges::any_of(split(keys, ' '),
                                [&](const auto& key) { return table.find(key) != nullptr; })) {
            return kind;
        }
    }
    return std::nullopt;
}

std::optional<FileKind> kind_by_parent(const Node& extends, int files_left) {
    for (const FileKind kind : file_kinds) {
        if (std::ranges::count(shipped_names(kind), extends.text) > 0) {
            return kind;
        }
    }
    std::error_code ignored;
    const bool follow = files_left > 0 && std::filesystem::is_regular_file(extends.as_path(), ignored);
    return follow ? find_kind(extends.as_path(), files_left) : std::nullopt;
}

} // namespace

bool is_toml(const TextFile& file) {
    const std::string ending = lower_case(std::filesystem::path(file.name).extension().string());
    if (ending == ".toml" || ending == ".csv") {
        return ending == ".toml";
    }
    for (const std::string& line : split(file.text.substr(0, mebibyte), '\n')) {
        if (!line.empty() && !line.starts_with('#')) {
            return line.starts_with('[') ||
                   (line.find('=') != std::string::npos && !line.starts_with("sep="));
        }
    }
    return false;
}

bool is_terrain_file(const std::string& path) {
    return terrain_kind(path) &&
           !(lower_case(path).ends_with(".txt") && is_toml(read_text_file(path, csv_size_limit)));
}

FileKind kind_of_file(const std::string& path) {
    constexpr int most_files = 16; // ends a circle, which loading then reports
    return find_kind(path, most_files).value_or(FileKind::vehicle);
}

} // namespace driveloop
