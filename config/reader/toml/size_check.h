#pragma once

#include "io/text/problems.h"
#include "io/text/text_file.h"

namespace driveloop {

/// Throws BadInput for more values than one file may hold, or all the files of one setup.
void check_value_count(std::size_t values, const Origin& origin);

[[noreturn]] void refuse_toml_nesting(const Origin& origin);

/// Throws BadInput for text on which toml++ would spend too much. It recurses once for each part of a dotted
/// key, searches a list for each table that a dot has made, and builds all values before any can be counted.
void check_toml_size(const TextFile& file);

} // namespace driveloop
