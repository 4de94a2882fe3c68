#include "io/expression/compiler.h"

#include "io/expression/terms.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

using Kind = ExpressionToken::Kind;

constexpr std::size_t longest_text = 2000; // bytes
constexpr int deepest_nesting = 24;

/// From the loosest to the tightest.
enum class Binding : std::uint8_t { none, either, both, negation, comparison, sum, product, sign, power };

Binding binding_of(const ExpressionToken& token) {
    constexpr auto bindings = std::to_array<std::pair<std::string_view, Binding>>({
        {" or ", Binding::either},
        {" and ", Binding::both},
        {" < <= > >= == != ", Binding::comparison},
        {" + - ", Binding::sum},
        {" * / ", Binding::product},
        {" ^ ", Binding::power},
    });
    for (const auto& [symbols, binding] : bindings) {
        if (token.kind == Kind::symbol && symbols.find(' ' + token.text + ' ') != std::string_view::npos) {
            return binding;
        }
    }
    return Binding::none;
}

class Parser {
public:
    Parser(std::string_view text, const ExpressionScope& scope)
        : scope_(&scope), tokens_(tokens_of(text, scope)) {}

    Term whole() {
        Term term = tighter_than(Binding::none);
        if (next().kind != Kind::end) {
            refuse_next("an operator");
        }
        return term;
    }

private:
    [[nodiscard]] const ExpressionToken& next() const { return tokens_[at_]; }

    bool take(std::string_view symbol) {
        const bool there = next().kind == Kind::symbol && next().text == symbol;
        at_ += there ? 1 : 0;
        return there;
    }

    [[noreturn]] void refuse_next(const std::string& wanted) const {
        const ExpressionToken& token = next();
        throw ExpressionError(
            token.at,
            wanted + " is needed here, but " +
                (token.kind == Kind::end ? "the expression ends" : "there is " + in_quotes(token.text)),
            "An expression reads like body.speed > 80 km/h and abs(body.ay) < 0.3 g.");
    }

    /// Takes operators for as long as they bind more tightly than `outer`.
    Term tighter_than(Binding outer) {
        if (++depth_ > deepest_nesting) {
            throw ExpressionError(next().at, fmt::format("this is nested more than {} deep", deepest_nesting),
                                  "Write it with fewer brackets.");
        }
        Term term = operand();
        while (binding_of(next()) > outer) {
            const ExpressionToken& symbol = tokens_[at_++];
            const Binding binding = binding_of(symbol);
            term = operator_term(symbol,
                                 {term, tighter_than(binding == Binding::power ? Binding::sign : binding)});
        }
        --depth_;
        return term;
    }

    void close_bracket() {
        if (!take(")")) {
            refuse_next("a closing bracket");
        }
    }

    Term call(const ExpressionToken& name) {
        std::vector<Term> arguments{tighter_than(Binding::none)};
        while (take(",")) {
            arguments.push_back(tighter_than(Binding::none));
        }
        close_bracket();
        return function_term(name, std::move(arguments));
    }

    Term operand() {
        const ExpressionToken& token = next();
        if (take("-") || take("not")) {
            return operator_term(token,
                                 {tighter_than(token.text == "-" ? Binding::sign : Binding::negation)});
        }
        if (take("+")) {
            return tighter_than(Binding::sign);
        }
        if (take("(")) {
            Term term = tighter_than(Binding::none);
            close_bracket();
            return term;
        }
        if (token.kind != Kind::number && token.kind != Kind::name) {
            refuse_next("a value");
        }
        ++at_;
        if (token.kind == Kind::number) {
            if (next().kind == Kind::name) {
                throw ExpressionError(next().at, in_quotes(next().text) + " is not a unit",
                                      "Write a unit such as km/h, deg or bar, or put * between two factors.");
            }
            return number_term(token);
        }
        return take("(") ? call(token) : name_term(token, *scope_);
    }

    const ExpressionScope* scope_;
    std::vector<ExpressionToken> tokens_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

// Each level of nesting holds at most two values while it works out a third.
static_assert(2 * deepest_nesting + 3 <= Expression::deepest_stack);

bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::size_t characters_in(std::string_view text) {
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

/// The text around byte `at`, and a caret under it.
std::string pointed_at(std::string_view text, std::size_t at) {
    constexpr std::size_t reach = 70;
    std::size_t from = at - std::min(at, reach);
    std::size_t to = std::min(text.size(), at + reach);
    while (from > 0 && continues_character(text[from])) {
        --from;
    }
    while (to < text.size() && continues_character(text[to])) {
        ++to;
    }
    std::string line(text.substr(from, to - from));
    std::ranges::replace_if(line, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
    return "\n    " + line + "\n    " + std::string(characters_in(text.substr(from, at - from)), ' ') + '^';
}

/// Parses the text, and lets `finish` check the result.
template <typename Finish>
Term parse(std::string_view text, const ExpressionScope& scope, const Origin& origin, Finish finish) {
    try {
        if (text.size() > longest_text) {
            throw ExpressionError(longest_text,
                                  fmt::format("an expression may have {} characters", longest_text),
                                  "Shorten it with wildcards or named values.");
        }
        Term term = Parser(text, scope).whole();
        finish(term);
        return term;
    } catch (const ExpressionError& error) {
        throw BadInput(origin,
                       fmt::format("column {}: {}{}", characters_in(text.substr(0, error.at)) + 1,
                                   error.what(), pointed_at(text, error.at)),
                       error.remedy);
    }
}

void require_single(const Term& term) {
    if (!term.subjects.empty()) {
        throw ExpressionError(term.at, "a wildcard stands for several values, but one is needed",
                              "Put it inside min, max, sum, mean, any or all.");
    }
}

} // namespace

TypedExpression compile_expression(std::string_view text, const ExpressionScope& scope,
                                   const Origin& origin) {
    const Term term = parse(text, scope, origin, require_single);
    return {Expression(term.items.front()), term.type};
}

Expression compile_expression(std::string_view text, const ValueType& wanted, const ExpressionScope& scope,
                              const Origin& origin) {
    const auto finish = [&](Term& term) {
        require_single(term);
        const bool bare = term.literal && term.literal->units.empty();
        if (!bare || wanted.condition || wanted.dimension.back() != 0) {
            require_type(term, wanted);
        }
    };
    return Expression(parse(text, scope, origin, finish).items.front());
}

std::vector<TypedExpression> compile_each(std::string_view text, const ExpressionScope& scope,
                                          const Origin& origin) {
    const Term term = parse(text, scope, origin, [](Term& whole) { require_type(whole, condition_type); });
    std::vector<TypedExpression> each;
    each.reserve(term.items.size());
    for (std::size_t i = 0; i < term.items.size(); ++i) {
        each.push_back({Expression(term.items[i]), term.type, term.subjects.empty() ? "" : term.subjects[i]});
    }
    return each;
}

} // namespace driveloop
