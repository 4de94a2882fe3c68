#pragma once

#include "io/text/text_file.h"

namespace driveloop {

/// Throws BadInput for more cells than a table may have.
void check_cell_count(const std::string& name, std::size_t cells);

/// Throws BadInput for too many lines or cells, or too long a line, before any memory is taken for them.
void check_table_size(const TextFile& file, char separator);

} // namespace driveloop
