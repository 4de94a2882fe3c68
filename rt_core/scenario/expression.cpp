#include "rt_core/scenario/expression.h"

#include "rt_core/math/scalar.h"

#include <array>

namespace driveloop {
namespace {

math::SinCos sin_cos_of(double angle) noexcept {
    return std::abs(angle) < 1e6 ? math::sin_cos(angle) : math::SinCos{not_known, not_known};
}

double angle_of(double y, double x) noexcept {
    return std::isfinite(y) && std::isfinite(x) ? math::atan2(y, x) : not_known;
}

double exponential(double x) noexcept {
    constexpr double greatest = 700;
    return x > greatest ? unlimited : math::exp(std::max(x, -greatest));
}

double raised(double base, double exponent) noexcept {
    if (exponent != std::floor(exponent) || std::abs(exponent) > 16) {
        if (base > 0 && std::isfinite(base) && std::isfinite(exponent)) {
            return exponential(exponent * math::log(base));
        }
        return base == 0 && exponent > 0 ? 0 : not_known;
    }
    double product = 1;
    for (auto left = static_cast<int>(std::abs(exponent)); left > 0; --left) {
        product *= base;
    }
    return exponent < 0 ? 1 / product : product;
}

double apply(Operation operation, double x) noexcept {
    using enum Operation;
    if (std::isnan(x)) {
        return not_known;
    }
    switch (operation) {
    case negate:
        return -x;
    case logical_not:
        return as_number(x == 0);
    case abs:
        return std::abs(x);
    case sign:
        return as_number(x > 0) - as_number(x < 0);
    case sqrt:
        return std::sqrt(x);
    case floor:
        return std::floor(x);
    case ceil:
        return std::ceil(x);
    case round:
        return std::round(x);
    case sin:
        return sin_cos_of(x).sin;
    case cos:
        return sin_cos_of(x).cos;
    case tan:
        return sin_cos_of(x).sin / sin_cos_of(x).cos;
    case asin:
        return angle_of(x, std::sqrt(1 - x * x));
    case acos:
        return angle_of(std::sqrt(1 - x * x), x);
    case atan:
        return angle_of(limited(x, 1e100), 1);
    case exp:
        return exponential(x);
    default:
        return x > 0 && std::isfinite(x) ? math::log(x) : not_known;
    }
}

double apply(Operation operation, double a, double b) noexcept {
    using enum Operation;
    // One side can settle these even if the other is not known.
    if (operation == logical_and && (a == 0 || b == 0)) {
        return 0;
    }
    if (operation == logical_or && (a > 0 || b > 0)) {
        return 1;
    }
    if (std::isnan(a) || std::isnan(b)) {
        return not_known;
    }
    switch (operation) {
    case add:
        return a + b;
    case subtract:
        return a - b;
    case multiply:
        return a * b;
    case divide:
        return a / b;
    case power:
        return raised(a, b);
    case min:
        return std::min(a, b);
    case max:
        return std::max(a, b);
    case hypot:
        return std::sqrt(a * a + b * b);
    case atan2:
        return angle_of(a, b);
    case less:
        return as_number(a < b);
    case less_equal:
        return as_number(a <= b);
    case greater:
        return as_number(a > b);
    case greater_equal:
        return as_number(a >= b);
    case equal:
        return as_number(a == b);
    case not_equal:
        return as_number(a != b);
    default:
        return as_number(operation == logical_and);
    }
}

double fetch(const Instruction& instruction, const ExpressionValues& values) noexcept {
    if (instruction.operation == Operation::constant) {
        return instruction.constant;
    }
    return (instruction.operation == Operation::signal ? values.signals
                                                       : values.variables)[instruction.index];
}

double chosen(double condition, double if_true, double if_false) noexcept {
    if (std::isnan(condition)) {
        return not_known;
    }
    return condition != 0 ? if_true : if_false;
}

} // namespace

double Expression::operator()(const ExpressionValues& values) const noexcept {
    std::array<double, deepest_stack> stack{};
    std::size_t size = 0;
    for (const Instruction& instruction : code_) {
        const std::size_t taken = operand_count(instruction.operation);
        size -= taken;
        double& result = stack[size];
        switch (taken) {
        case 0:
            result = fetch(instruction, values);
            break;
        case 1:
            result = apply(instruction.operation, result);
            break;
        case 2:
            result = apply(instruction.operation, result, stack[size + 1]);
            break;
        default:
            result = chosen(result, stack[size + 1], stack[size + 2]);
        }
        ++size;
    }
    return stack[0];
}

bool Expression::is_constant() const noexcept {
    return std::ranges::none_of(code_, [](const Instruction& instruction) {
        return instruction.operation == Operation::signal || instruction.operation == Operation::variable;
    });
}

} // namespace driveloop
