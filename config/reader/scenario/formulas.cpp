#include "config/reader/scenario/formulas.h"

#include "io/text/strings.h"
#include "rt_core/signals/output_group.h"

#include <algorithm>

namespace driveloop {

Formulas::Formulas(const SignalTable* signals, std::size_t wheels)
    : scope_{signals,
             // In the order of ScenarioVariable.
             {{"time", ValueType::of("s")},
              {"step.time", ValueType::of("s")},
              {"step.distance", ValueType::of("m")},
              {"step.done", condition_type},
              {"path.distance", ValueType::of("m")},
              {"path.error", ValueType::of("m")},
              {"ground.friction", {}}}},
      wheels_(wheels) {
    for (std::size_t w = 0; w < wheels; ++w) {
        scope_.variables.push_back({"ground." + wheel_name(w) + ".friction", {}});
    }
}

template <typename Compile>
auto Formulas::compiled(const Section& section, const std::string& key, Compile compile) const {
    const std::size_t problems_before = section.problem_count();
    const std::string text = section.text(key);
    std::optional<decltype(compile(text, Origin{}))> result;
    if (scope_.signals == nullptr || section.problem_count() != problems_before) {
        return result;
    }
    try {
        result = compile(text, section.origin(key));
    } catch (const BadInput& error) {
        const auto is_blamed = [&](const std::string& name) {
            return error.problems().front().cause.find("value " + in_quotes(name)) != std::string::npos;
        };
        if (std::ranges::none_of(broken_, is_blamed)) {
            Problems problems;
            problems.add(error, key);
            section.refuse(key, BadInput(problems.list()));
        }
    }
    return result;
}

Expression Formulas::condition(const Section& section, const std::string& key) const {
    const auto compile = [&](const std::string& text, const Origin& origin) {
        Expression expression = compile_expression(text, condition_type, scope_, origin);
        if (expression.is_constant() && !expression.holds({})) {
            throw BadInput(origin, in_quotes(text) + " can never hold, so the scenario could never end",
                           "Write a condition on a signal or the time.");
        }
        return expression;
    };
    return compiled(section, key, compile).value_or(Expression());
}

Expression Formulas::quantity(const Section& section, const std::string& key, std::string_view unit,
                              Range range) const {
    const auto compile = [&](const std::string& text, const Origin& origin) {
        const Quantity quantity = quantity_of(unit).value_or(Quantity::number);
        const auto number = split_number(text);
        // A plain quantity reads as it does under any other key, with a decimal comma for one.
        if (number && (number->rest.empty() || quantity_of(number->rest) == quantity)) {
            return Expression(parse_quantity(text, quantity, range, origin));
        }
        const std::string word = lower_case(trimmed(text));
        Expression expression = quantity == Quantity::number && (word == "true" || word == "false")
                                    ? Expression(word == "true" ? 1 : 0)
                                    : compile_expression(text, ValueType::of(unit), scope_, origin);
        if (expression.is_constant()) {
            within(range, expression({}), quantity, origin);
        }
        return expression;
    };
    return compiled(section, key, compile).value_or(Expression());
}

Expression Formulas::quantity_or(const Section& section, const std::string& key, double fallback,
                                 std::string_view unit, Range range) const {
    return section.has(key) ? quantity(section, key, unit, range) : Expression(fallback);
}

std::optional<TypedExpression> Formulas::any(const Section& section, const std::string& key) const {
    return compiled(section, key, [&](const std::string& text, const Origin& origin) {
        return compile_expression(text, scope_, origin);
    });
}

std::optional<TypedExpression> Formulas::any_within(const Section& section, const std::string& key,
                                                    const std::string& text) const {
    return compiled(section, key, [&](const std::string& /*whole*/, const Origin& origin) {
        return compile_expression(text, scope_, origin);
    });
}

std::size_t Formulas::provide(const std::string& name, const ValueType& type) {
    scope_.variables.push_back({name, type});
    return scope_.variables.size() - 1;
}

std::vector<TypedExpression> Formulas::each(const Section& section, const std::string& key) const {
    const auto compile = [&](const std::string& text, const Origin& origin) {
        return compile_each(text, scope_, origin);
    };
    return compiled(section, key, compile).value_or(std::vector<TypedExpression>());
}

std::size_t Formulas::declare(const Section& section, const std::string& name,
                              const std::optional<ValueType>& type) {
    if (!scope_.is_free(name)) {
        section.refuse(name, in_quotes(name) + " cannot name a value: it is taken, or is not a plain word",
                       "Choose another name of letters, digits and _, beginning with a letter.");
    } else if (type) {
        scope_.variables.push_back({name, *type});
    } else {
        broken_.push_back(name);
    }
    return scope_.variables.size() - 1;
}

} // namespace driveloop
