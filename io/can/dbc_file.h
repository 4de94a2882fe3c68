#pragma once

#include "io/can/database.h"
#include "io/text/text_file.h"

#include <string>

namespace driveloop {

inline constexpr std::size_t dbc_size_limit = 32 * mebibyte;

/// Throws BadInput for what leaves a signal's bits in doubt. Lesser quirks become the database's warnings.
CanDatabase read_dbc(const TextFile& file);

/// Reads the file, and says what it holds and what is odd about it.
std::string summarise_dbc(const std::string& path);

} // namespace driveloop
