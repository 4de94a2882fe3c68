#pragma once

#include "io/expression/tokens.h"

#include <optional>

namespace driveloop {

/// A part of an expression, compiled and typed. With a wildcard it is a list, and operations act on each
/// item. Every function here throws ExpressionError.
struct Term {
    std::vector<std::vector<Instruction>> items;
    ValueType type;
    std::size_t at = 0;                ///< where it begins in the text
    std::vector<std::string> subjects; ///< what a wildcard stands for in each item; empty without one
    /// Set while the term is just a number, whose unit may yet be settled by what it meets.
    std::optional<ExpressionToken> literal;
    bool whole_signal = false; ///< so it may stand as a condition, which holds unless it is zero
};

Term number_term(const ExpressionToken& token);
/// A signal, a variable, a constant such as pi, or a wildcard.
Term name_term(const ExpressionToken& token, const ExpressionScope& scope);
/// An operator with its one or two operands.
Term operator_term(const ExpressionToken& symbol, std::vector<Term> operands);
Term function_term(const ExpressionToken& name, std::vector<Term> arguments);

/// Gives the term this type, or refuses it.
void require_type(Term& term, const ValueType& wanted);
/// Whether a function, constant or operator has this name.
bool is_reserved_word(const std::string& word);

} // namespace driveloop
