#pragma once

#include "config/reader/shipped.h"

#include <string>

namespace driveloop {

/// What a TOML file describes: its `kind`, or else what its keys or the file that it extends point to, or
/// else a vehicle. Throws BadInput if it cannot be parsed.
FileKind kind_of_file(const std::string& path);

} // namespace driveloop
