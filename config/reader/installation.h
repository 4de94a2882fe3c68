#pragma once

#include <string>

namespace driveloop {

inline constexpr const char* shipped_subfolder = "share/driveloop";

/// The folder that has share/ and lib/ in it: that of the program or of the library, or the one above.
std::string installed_folder();

} // namespace driveloop
