#pragma once

#include "io/text/text_file.h"

#include <string>

namespace driveloop {

/// No file that is read whole may be larger, so that reading and refusing it fit in 1 GB.
inline constexpr std::size_t largest_file = 768 * mebibyte;

/// Throws BadInput if `size` bytes are over the limit.
void check_file_size(const std::string& name, std::size_t size, std::size_t limit);

/// All of a file or a pipe. Throws BadInput if it cannot be read, or holds more than `limit` bytes.
std::string read_file_bytes(const std::string& path, std::size_t limit);

} // namespace driveloop
