#pragma once

#include "io/text/unit_grammar.h"
#include "rt_core/scenario/expression.h"
#include "rt_core/signals/signal_table.h"

#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// What an expression gives: a quantity, or true and false.
struct ValueType {
    Dimension dimension{};
    bool condition = false;
    /// Radians come and go in a product of quantities, as in spin times radius, so there they are not
    /// checked.
    bool any_angle = false;

    /// The type of a value in this SI unit.
    static ValueType of(std::string_view unit);
    /// The SI unit; "1" for a pure number or a condition.
    [[nodiscard]] std::string unit() const;
    [[nodiscard]] bool agrees_with(const ValueType& other) const;
};

inline constexpr ValueType condition_type{.condition = true};

struct NamedVariable {
    std::string name;
    ValueType type;
};

/// The names that an expression may use. A variable's place here is its place in ExpressionValues.
struct ExpressionScope {
    const SignalTable* signals = nullptr;
    std::vector<NamedVariable> variables;

    /// Whether a new variable may take this name: a plain word that means nothing else.
    [[nodiscard]] bool is_free(const std::string& name) const;
};

struct TypedExpression {
    Expression expression;
    ValueType type;
    std::string subject; ///< of compile_each(): the signal that the first wildcard stands for here
};

// Each throws BadInput, which shows the text with a caret under the place of the error.

/// An expression of any type.
TypedExpression compile_expression(std::string_view text, const ExpressionScope& scope, const Origin& origin);
/// An expression of this type. If all of it is one number without a unit, that is in SI, unless it is an
/// angle.
Expression compile_expression(std::string_view text, const ValueType& wanted, const ExpressionScope& scope,
                              const Origin& origin);
/// A condition, once for each signal that its wildcards stand for.
std::vector<TypedExpression> compile_each(std::string_view text, const ExpressionScope& scope,
                                          const Origin& origin);

} // namespace driveloop
