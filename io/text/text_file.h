#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace driveloop {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

struct TextFile {
    std::string name; ///< as messages show it
    std::string text; ///< UTF-8, with LF line ends
};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Windows-1252. CR and CRLF
/// become LF. Throws BadInput, under `name`, if the bytes are not text.
TextFile decode_text(std::string name, std::string_view bytes);

/// Reads and decodes a file of at most `limit` bytes. Throws BadInput.
TextFile read_text_file(const std::string& path, std::size_t limit);

} // namespace driveloop
