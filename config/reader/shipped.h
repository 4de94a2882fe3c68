#pragma once

#include "io/text/problems.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// What a TOML file describes.
enum class FileKind : std::uint8_t {
    vehicle,
    ground,
    rig,
    scenario,
    calibration,
    spec,
    comparison,
    campaign
};

inline constexpr std::array file_kinds{FileKind::vehicle,    FileKind::ground,      FileKind::rig,
                                       FileKind::scenario,   FileKind::calibration, FileKind::spec,
                                       FileKind::comparison, FileKind::campaign};
/// The kinds that a scenario names or holds, each under the kind's own name.
inline constexpr std::array scenario_parts{FileKind::vehicle, FileKind::ground, FileKind::rig};

/// The word in a file's `kind` key.
std::string to_string(FileKind kind);

/// The folder of shipped files: DRIVELOOP_DATA if set, or else share/driveloop beside the program or above
/// it.
std::string shipped_folder();
/// Sorted.
std::vector<std::string> shipped_names(FileKind kind);

/// The file that a user means by `name`: the shipped one, or else `path`, which is that name taken as a path.
/// Throws BadInput, listing the shipped names, if neither exists.
std::string locate(FileKind kind, const std::string& name, const std::string& path, const Origin& origin);

} // namespace driveloop
