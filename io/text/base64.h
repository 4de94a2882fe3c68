#pragma once

#include <string>
#include <string_view>

namespace driveloop {

/// RFC 4648's first alphabet, without the padding.
std::string to_base64(std::string_view bytes);
std::string from_base64(std::string text);

} // namespace driveloop
