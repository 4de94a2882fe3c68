#include "config/reader/units.h"

#include <cmath>

namespace driveloop {
namespace {

std::string describe(Range range, Quantity quantity) {
    const std::string low = show_quantity(range.low, quantity);
    const std::string high = show_quantity(range.high, quantity);
    if (!std::isfinite(range.low)) {
        return "of at most " + high;
    }
    if (!std::isfinite(range.high)) {
        return (range.excludes_low ? "above " : "of at least ") + low;
    }
    return range.excludes_low ? "above " + low + " and at most " + high : "from " + low + " to " + high;
}

} // namespace

double within(Range range, double value, Quantity quantity, const Origin& origin) {
    if (!std::isfinite(value)) {
        throw BadInput(origin, show_quantity(value, Quantity::number) + " is not a finite number",
                       "Write an ordinary number.");
    }
    // So that products and reciprocals of a few values stay finite.
    constexpr double largest = 1e100;
    if (value != 0 && std::abs(value) < 1 / largest) {
        value = 0;
    }
    if (value < range.low || value > range.high || (range.excludes_low && value == range.low)) {
        throw BadInput(origin, show_quantity(value, quantity) + " is out of range",
                       "Give a value " + describe(range, quantity) + ".");
    }
    if (std::abs(value) > largest) {
        throw BadInput(origin, show_quantity(value, quantity) + " is too large", "Write an ordinary number.");
    }
    return value;
}

double parse_quantity(std::string_view text, Quantity quantity, Range range, const Origin& origin) {
    return within(range, parse_quantity(text, quantity, origin), quantity, origin);
}

} // namespace driveloop
