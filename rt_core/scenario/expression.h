#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace driveloop {

/// A value that is not known, such as one not captured yet. It spreads through arithmetic and comparisons.
inline constexpr double not_known = std::numeric_limits<double>::quiet_NaN();

/// Grouped by how many values each takes off the stack: none, one, two.
enum class Operation : std::uint8_t {
    constant,
    signal,
    variable,

    negate,
    logical_not,
    abs,
    sign,
    sqrt,
    floor,
    ceil,
    round,
    sin,
    cos,
    tan,
    asin,
    acos,
    atan,
    exp,
    log,

    add,
    subtract,
    multiply,
    divide,
    power,
    min,
    max,
    hypot,
    atan2,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    logical_and,
    logical_or,

    choose, ///< takes three: a condition, and the values for true and for false
};

constexpr std::size_t operand_count(Operation operation) noexcept {
    if (operation < Operation::negate) {
        return 0;
    }
    if (operation < Operation::add) {
        return 1;
    }
    return operation < Operation::choose ? 2 : 3;
}

struct Instruction {
    Operation operation = Operation::constant;
    std::size_t index = 0; ///< of the signal or variable
    double constant = 0;
};

/// What an expression reads.
struct ExpressionValues {
    std::span<const double> signals;
    std::span<const double> variables;
};

/// A compiled expression, in postfix order. Quantities are in SI, true is 1 and false is 0.
class Expression {
public:
    static constexpr std::size_t deepest_stack = 64;
    static constexpr std::size_t most_instructions = 4096;

    Expression() : Expression(0.0) {}
    explicit Expression(double constant) : code_{{.constant = constant}} {}
    /// The code must leave one value, and need no more than the deepest stack.
    explicit Expression(std::vector<Instruction> code) : code_(std::move(code)) {}

    [[nodiscard]] double operator()(const ExpressionValues& values) const noexcept;
    /// A condition that is not known does not hold.
    [[nodiscard]] bool holds(const ExpressionValues& values) const noexcept { return (*this)(values) > 0; }
    /// Whether it reads nothing, so that it can be evaluated at load.
    [[nodiscard]] bool is_constant() const noexcept;

private:
    std::vector<Instruction> code_;
};

} // namespace driveloop
