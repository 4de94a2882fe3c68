#pragma once

#include <string>
#include <string_view>

namespace driveloop {

/// "a%20b" gives "a b". A % without two hexadecimal digits stands for itself.
std::string percent_decoded(std::string_view text);

/// Of "file:///a%20b", "file://localhost/a%20b" or "file:/a%20b". Any other text is a path already.
std::string path_of_uri(std::string_view uri);

} // namespace driveloop
