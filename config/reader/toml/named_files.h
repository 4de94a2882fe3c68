#pragma once

#include "config/reader/toml/node.h"

namespace driveloop {

/// Of a table or another text that the settings take in whole.
inline constexpr std::size_t carried_size_limit = 16 * mebibyte;

/// Holds the files that a setup names to their limits, alone and together, by their sizes and headers and
/// before any is read. Throws BadInput. The files that they lead to are counted as they are read.
void weigh_named_files(const Node& setup);

} // namespace driveloop
