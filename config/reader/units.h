#pragma once

#include "io/text/units.h"

#include <limits>
#include <string_view>

namespace driveloop {

/// The values that a key may take, in SI.
struct Range {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
    bool excludes_low = false;
};

inline constexpr Range any_value{};
inline constexpr Range positive{.low = 0, .excludes_low = true};
inline constexpr Range not_negative{.low = 0};
inline constexpr Range fraction{.low = 0, .high = 1};

/// Gives the value back, or throws BadInput if it is not finite or is outside the range.
double within(Range range, double value, Quantity quantity, const Origin& origin);

/// A flag's value in SI, as in `parse_quantity("2 min", Quantity::time, positive, {"--duration"})`.
double parse_quantity(std::string_view text, Quantity quantity, Range range, const Origin& origin);

} // namespace driveloop
