#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace driveloop {

/// Nothing unless all of the text is hexadecimal digits.
inline std::optional<std::uint32_t> parse_hex(std::string_view text) noexcept {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, 16);
    return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

/// Fills `bytes` from two digits each. Gives false unless the text is just that.
inline bool parse_hex_bytes(std::string_view text, std::span<std::uint8_t> bytes) noexcept {
    if (text.size() != 2 * bytes.size()) {
        return false;
    }
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const auto byte = parse_hex(text.substr(2 * i, 2));
        if (!byte) {
            return false;
        }
        bytes[i] = static_cast<std::uint8_t>(*byte);
    }
    return true;
}

inline void append_hex(std::string& text, std::uint32_t value, unsigned digits) {
    while (digits-- > 0) {
        text += "0123456789ABCDEF"[(value >> (4 * digits)) & 15U];
    }
}

} // namespace driveloop
