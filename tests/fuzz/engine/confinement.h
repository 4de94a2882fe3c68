#pragma once

#include <string>
#include <vector>

namespace driveloop::fuzz {

/// From now on this process opens no socket, and files only in these folders, whatever an input names.
/// It uses Landlock, of Linux 5.13, and throws std::system_error without it.
void confine(const std::vector<std::string>& readable, const std::vector<std::string>& writable);

} // namespace driveloop::fuzz
