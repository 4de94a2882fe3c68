#pragma once

#include "io/can/database.h"
#include "io/text/text_file.h"

#include <ostream>
#include <string>

namespace driveloop {

struct DecodeOptions {
    std::string interface;   ///< empty for all
    bool names = false;      ///< of values, in place of their numbers
    bool only_valid = false; ///< without J1939's "error" and "not available"
    bool built_in = false;   ///< the database is J1939's own, so only valid values, and DM1's codes too
};

/// Writes a row for each signal of each frame, and gives lines that say what was decoded and what was not.
/// Throws BadInput before it has written anything.
std::string decode_log(const CanDatabase& database, const TextFile& log, const DecodeOptions& options,
                       std::ostream& out);

} // namespace driveloop
