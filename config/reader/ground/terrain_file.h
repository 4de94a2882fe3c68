#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace driveloop {

/// The files that hold heights, each of which can stand for a whole ground.
enum class TerrainKind : std::uint8_t { height_map, mesh, survey, crg };

/// By the ending of the file's name.
std::optional<TerrainKind> terrain_kind(const std::string& path);

} // namespace driveloop
