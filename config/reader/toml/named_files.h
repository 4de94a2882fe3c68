#pragma once

#include "config/reader/toml/node.h"

namespace driveloop {

/// Adds up the files that a setup names, from their sizes and headers, so that too many are refused before
/// any is read. Throws BadInput. The files that they lead to are counted as they are read.
void weigh_named_files(const Node& setup);

} // namespace driveloop
