#pragma once

#include "config/reader/shipped.h"
#include "io/text/text_file.h"

#include <string>

namespace driveloop {

/// What a TOML file describes: its `kind`, or else what its keys or the file that it extends point to, or
/// else a vehicle. Throws BadInput if it cannot be parsed.
FileKind kind_of_file(const std::string& path);

/// By the name's ending where that tells, since a broken file says little of what it was meant to be.
bool is_toml(const TextFile& file);
/// Whether the file stands for a ground as it is. A .txt file may hold settings instead. Throws BadInput.
bool is_terrain_file(const std::string& path);

} // namespace driveloop
