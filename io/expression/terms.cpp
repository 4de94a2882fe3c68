#include "io/expression/terms.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

using enum Operation;

/// How an operation's type follows from its operands'.
enum class Rule : std::uint8_t {
    alike,      ///< all of one type, which is the result's
    comparison, ///< all of one type, to a condition
    logic,
    product,
    raising,
    root,
    signum,
    pure,     ///< of pure numbers
    of_angle, ///< to a pure number
    to_angle, ///< from a pure number, or from two of one type
    choice,
};

constexpr std::size_t any_count = 0;

struct Callable {
    std::string_view name;
    Operation operation;
    Rule rule;
    std::size_t count;
};

constexpr auto operators = std::to_array<Callable>({
    {"+", add, Rule::alike, 2},
    {"-", subtract, Rule::alike, 2},
    {"-", negate, Rule::alike, 1},
    {"*", multiply, Rule::product, 2},
    {"/", divide, Rule::product, 2},
    {"^", power, Rule::raising, 2},
    {"<", less, Rule::comparison, 2},
    {"<=", less_equal, Rule::comparison, 2},
    {">", greater, Rule::comparison, 2},
    {">=", greater_equal, Rule::comparison, 2},
    {"==", equal, Rule::comparison, 2},
    {"!=", not_equal, Rule::comparison, 2},
    {"and", logical_and, Rule::logic, 2},
    {"or", logical_or, Rule::logic, 2},
    {"not", logical_not, Rule::logic, 1},
});

constexpr auto functions = std::to_array<Callable>({
    {"abs", Operation::abs, Rule::alike, 1},
    {"sign", sign, Rule::signum, 1},
    {"sqrt", Operation::sqrt, Rule::root, 1},
    {"floor", Operation::floor, Rule::pure, 1},
    {"ceil", Operation::ceil, Rule::pure, 1},
    {"round", Operation::round, Rule::pure, 1},
    {"exp", Operation::exp, Rule::pure, 1},
    {"log", Operation::log, Rule::pure, 1},
    {"sin", Operation::sin, Rule::of_angle, 1},
    {"cos", Operation::cos, Rule::of_angle, 1},
    {"tan", Operation::tan, Rule::of_angle, 1},
    {"asin", Operation::asin, Rule::to_angle, 1},
    {"acos", Operation::acos, Rule::to_angle, 1},
    {"atan", Operation::atan, Rule::to_angle, 1},
    {"atan2", Operation::atan2, Rule::to_angle, 2},
    {"hypot", Operation::hypot, Rule::alike, 2},
    {"clamp", min, Rule::alike, 3},
    {"if", choose, Rule::choice, 3},
    {"min", min, Rule::alike, any_count},
    {"max", max, Rule::alike, any_count},
    {"sum", add, Rule::alike, any_count},
    {"mean", add, Rule::alike, any_count},
    {"any", logical_or, Rule::logic, any_count},
    {"all", logical_and, Rule::logic, any_count},
});

constexpr ValueType angle_type{{0, 0, 0, 0, 1}};

std::string described(const ValueType& type) {
    if (type.condition) {
        return "a condition";
    }
    return type.dimension == Dimension{} ? "a pure number" : "a value in " + type.unit();
}

void require_quantity(const Term& term) {
    if (term.type.condition) {
        throw ExpressionError(
            term.at, "this is a condition, but a quantity is needed",
            "Join comparisons with and, or turn one into a number with if(CONDITION, 1, 0).");
    }
}

/// A number takes its cue from the first term that is not one.
ValueType common_type(std::span<Term> terms) {
    auto leader = std::ranges::find_if(terms, [](const Term& term) { return !term.literal; });
    if (leader == terms.end()) {
        leader = std::ranges::max_element(terms, {}, [](const Term& t) { return !t.literal->units.empty(); });
    }
    const ValueType type = leader->type;
    for (Term& term : terms) {
        require_quantity(term);
        require_type(term, type);
    }
    return type;
}

ValueType product_type(const ValueType& a, const ValueType& b, int sign_of_b) {
    ValueType type{.any_angle = a.any_angle || b.any_angle ||
                                (a.dimension != Dimension{} && b.dimension != Dimension{})};
    for (std::size_t i = 0; i < type.dimension.size(); ++i) {
        type.dimension[i] = a.dimension[i] + sign_of_b * b.dimension[i];
    }
    return type;
}

ValueType raised_type(const Term& base, double exponent) {
    require_quantity(base);
    ValueType type{.any_angle = true};
    for (std::size_t i = 0; i + 1 < type.dimension.size(); ++i) {
        const double raised = base.type.dimension[i] == 0 ? 0 : base.type.dimension[i] * exponent;
        if (raised != std::floor(raised) || std::abs(raised) > 99) {
            throw ExpressionError(base.at, "no unit is this power of " + base.type.unit(),
                                  "Divide by a unit first, to get a pure number.");
        }
        type.dimension[i] = static_cast<int>(raised);
    }
    return type;
}

ValueType require_all(std::span<Term> terms, const ValueType& wanted, const ValueType& result) {
    for (Term& term : terms) {
        require_type(term, wanted);
    }
    return result;
}

ValueType result_type(const Callable& callable, std::span<Term> terms) {
    switch (callable.rule) {
    case Rule::alike:
        return common_type(terms);
    case Rule::comparison:
        common_type(terms);
        return condition_type;
    case Rule::logic:
        return require_all(terms, condition_type, condition_type);
    case Rule::product:
        std::ranges::for_each(terms, require_quantity);
        return product_type(terms[0].type, terms[1].type, callable.operation == multiply ? 1 : -1);
    case Rule::raising: {
        require_type(terms[1], {});
        const Expression exponent(terms[1].items.front());
        return raised_type(terms[0], exponent.is_constant() ? exponent({}) : not_known);
    }
    case Rule::root:
        return raised_type(terms[0], 0.5);
    case Rule::signum:
        require_quantity(terms[0]);
        return {};
    case Rule::pure:
        return require_all(terms, {}, {});
    case Rule::of_angle:
        return require_all(terms, angle_type, {});
    case Rule::to_angle:
        return require_all(terms, terms.size() == 1 ? ValueType{} : common_type(terms), angle_type);
    case Rule::choice:
        require_type(terms[0], condition_type);
        return common_type(terms.subspan(1));
    }
    return {};
}

/// `items` is how many of the kind a wildcard makes.
void append(std::vector<Instruction>& code, const std::vector<Instruction>& more, std::size_t at,
            std::size_t items = 1) {
    const std::size_t size = code.size() + more.size();
    if (size >= Expression::most_instructions || size * items > 4 * Expression::most_instructions) {
        throw ExpressionError(at, "the expression is too large", "Use fewer terms, or narrower wildcards.");
    }
    code.insert(code.end(), more.begin(), more.end());
}

/// Lists pair off item by item, and a single value goes with every item.
Term item_by_item(const Callable& callable, const std::vector<Term>& terms) {
    const Term& longest =
        *std::ranges::max_element(terms, {}, [](const Term& t) { return t.subjects.size(); });
    Term result{.items = std::vector<std::vector<Instruction>>(longest.items.size()),
                .subjects = longest.subjects};
    for (const Term& term : terms) {
        if (!term.subjects.empty() && term.items.size() != longest.items.size()) {
            throw ExpressionError(term.at,
                                  fmt::format("this stands for {} values, and the other side for {}",
                                              term.items.size(), longest.items.size()),
                                  "Make each one value with min, max, sum or mean.");
        }
        for (std::size_t i = 0; i < result.items.size(); ++i) {
            append(result.items[i], term.items[term.subjects.empty() ? 0 : i], term.at, result.items.size());
            if (callable.name == "clamp" && &term == &terms[1]) {
                result.items[i].push_back({max});
            }
        }
    }
    for (auto& code : result.items) {
        code.push_back({callable.operation});
    }
    return result;
}

/// Every item of every term, to one value.
Term folded(const Callable& callable, const std::vector<Term>& terms) {
    std::vector<Instruction> code;
    double count = 0;
    for (const Term& term : terms) {
        for (const auto& item : term.items) {
            append(code, item, term.at);
            if (++count > 1) {
                code.push_back({callable.operation});
            }
        }
    }
    if (callable.name == "mean") {
        code.insert(code.end(), {{.constant = count}, {divide}});
    }
    return {{code}};
}

Term applied(const Callable& callable, std::vector<Term>& terms, std::size_t at) {
    const ValueType type = result_type(callable, terms);
    Term result = callable.count == any_count ? folded(callable, terms) : item_by_item(callable, terms);
    result.type = type;
    result.at = std::min(at, terms.front().at);
    return result;
}

/// Reads a number in whichever way gives the type. Zero needs no unit.
void settle_literal(Term& term, const ValueType& wanted) {
    if (!term.literal) {
        return;
    }
    const ExpressionToken& number = *term.literal;
    for (const UnitReading& reading : number.units) {
        if (wanted.agrees_with({reading.dimension})) {
            term.items = {{{.constant = reading.unit.to_si(number.number)}}};
            term.type = wanted;
        }
    }
    if (!number.units.empty() || wanted.agrees_with({})) {
        return;
    }
    if (number.number != 0) {
        throw ExpressionError(
            term.at, fmt::format("{} has no unit, but {} is needed", number.text, described(wanted)),
            fmt::format("Write its unit after it, as in {} {}.", number.text, wanted.unit()));
    }
    term.type = wanted;
}

} // namespace

void require_type(Term& term, const ValueType& wanted) {
    if (wanted.condition && term.whole_signal) {
        for (auto& code : term.items) {
            code.insert(code.end(), {{.constant = 0}, {not_equal}});
        }
        term.type = wanted;
    } else if (term.literal && !wanted.condition) {
        settle_literal(term, wanted);
    }
    if (!term.type.agrees_with(wanted)) {
        throw ExpressionError(
            term.at, fmt::format("this is {}, but {} is needed", described(term.type), described(wanted)),
            wanted.condition ? "Compare it with something, as in body.speed > 80 km/h."
                             : "Check the units: only like quantities add and compare.");
    }
}

Term operator_term(const ExpressionToken& symbol, std::vector<Term> operands) {
    const auto literal = operands.size() == 1 ? operands[0].literal : std::nullopt;
    if (symbol.text == "-" && literal) {
        ExpressionToken number = *literal; // so that -10 °C is not the negative of 283 K
        number.number = -number.number;
        number.text.insert(0, "-");
        number.at = symbol.at;
        return number_term(number);
    }
    const auto fits = [&](const Callable& c) { return c.name == symbol.text && c.count == operands.size(); };
    return applied(*std::ranges::find_if(operators, fits), operands, symbol.at);
}

Term function_term(const ExpressionToken& name, std::vector<Term> arguments) {
    const auto* function = std::ranges::find(functions, lower_case(name.text), &Callable::name);
    if (function == functions.end()) {
        std::vector<std::string> names(functions.size());
        std::ranges::transform(functions, names.begin(), &Callable::name);
        const auto guess = nearest_name(name.text, names);
        throw ExpressionError(name.at, "there is no function " + in_quotes(name.text),
                              (guess ? "Did you mean " + *guess + "? " : "") + "There are: " + joined(names) +
                                  ".");
    }
    if (function->count != any_count && function->count != arguments.size()) {
        throw ExpressionError(name.at,
                              fmt::format("{} takes {} {}, but has {}", function->name, function->count,
                                          function->count == 1 ? "value" : "values", arguments.size()),
                              "Part the values with commas.");
    }
    return applied(*function, arguments, name.at);
}

bool is_reserved_word(const std::string& word) {
    return word == "pi" || word == "true" || word == "false" ||
           std::ranges::count(functions, word, &Callable::name) > 0 ||
           std::ranges::count(operators, word, &Callable::name) > 0;
}

} // namespace driveloop
