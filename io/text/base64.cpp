#include "io/text/base64.h"

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Regroups a run of `from`-bit values into `to`-bit ones. Bits left over are padded out only when encoding.
std::string regrouped(std::string_view values, unsigned from, unsigned to) {
    std::string result;
    unsigned bits = 0;
    unsigned count = 0;
    for (const char value : values) {
        bits = (bits << from) | static_cast<unsigned char>(value);
        for (count += from; count >= to; count -= to) {
            result += static_cast<char>((bits >> (count - to)) & ((1U << to) - 1));
        }
    }
    if (count > 0 && to < from) {
        result += static_cast<char>((bits << (to - count)) & ((1U << to) - 1));
    }
    return result;
}

} // namespace

std::string to_base64(std::string_view bytes) {
    std::string text = regrouped(bytes, 8, 6);
    std::ranges::transform(text, text.begin(), [](unsigned char value) { return base64_digits[value]; });
    return text;
}

std::string from_base64(std::string text) {
    std::ranges::transform(text, text.begin(),
                           [](char digit) { return static_cast<char>(base64_digits.find(digit)); });
    return regrouped(text, 6, 8);
}

} // namespace driveloop
