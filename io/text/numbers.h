#pragma once

#include "io/text/problems.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace driveloop {

/// How to take "1.234" and "1,234". Every other spelling, such as "6,5" or "1.234,5", speaks for itself.
enum class DecimalMark : std::uint8_t {
    point,
    comma,
    usually_point, ///< "1.234" has a decimal point, and "1,234" is refused
    unknown,       ///< both are refused
};

/// A number as it was written, split from whatever follows it.
struct WrittenNumber {
    std::string_view digits; ///< with the sign, marks and exponent
    std::string_view rest;   ///< trimmed
};

/// Nothing if the text does not begin with a number.
std::optional<WrittenNumber> split_number(std::string_view text);
/// The decimal mark that the digits prove their writer uses: point, comma or unknown.
DecimalMark mark_shown_by(std::string_view digits);
/// The value of WrittenNumber::digits. Throws BadInput if they are malformed, ambiguous or too large.
double parse_digits(std::string_view digits, DecimalMark mark, const Origin& origin);

} // namespace driveloop
