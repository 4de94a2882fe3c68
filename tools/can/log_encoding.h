#pragma once

#include "io/can/database.h"
#include "io/text/text_file.h"

#include <ostream>
#include <string>

namespace driveloop {

/// Writes a frame for each run of rows with one time and message, and gives lines that say what was done.
/// Throws BadInput before it has written anything.
std::string encode_log(const CanDatabase& database, const TextFile& rows, const std::string& interface,
                       std::ostream& out);

} // namespace driveloop
