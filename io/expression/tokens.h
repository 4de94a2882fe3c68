#pragma once

#include "io/expression/compiler.h"

namespace driveloop {

/// Why an expression is refused, and at which byte of its text.
struct ExpressionError : std::runtime_error {
    ExpressionError(std::size_t place, const std::string& cause, std::string advice)
        : std::runtime_error(cause), at(place), remedy(std::move(advice)) {}

    std::size_t at;
    std::string remedy;
};

struct ExpressionToken {
    enum class Kind : std::uint8_t { number, name, symbol, end };

    Kind kind = Kind::end;
    std::size_t at = 0;
    /// As written, but a symbol has one spelling: "and" for "&&", "<=" for "≤".
    std::string text;
    double number = 0;
    std::vector<UnitReading> units; ///< the ways to read the number's unit; none if it is bare
};

/// The last token is the end. Throws ExpressionError.
std::vector<ExpressionToken> tokens_of(std::string_view text, const ExpressionScope& scope);

} // namespace driveloop
