#include "io/expression/terms.h"

#include "io/text/strings.h"
#include "rt_core/math/elementary.h"

#include <fnmatch.h>

#include <algorithm>

namespace driveloop {
namespace {

void add_match(Term& term, const ExpressionToken& token, const std::string& name, Instruction read,
               const ValueType& type) {
    if (!term.items.empty() && !term.type.agrees_with(type)) {
        throw ExpressionError(token.at,
                              token.text + " stands for " + term.subjects.front() + " and " + name +
                                  ", whose units differ",
                              "Narrow it to signals of one kind.");
    }
    term.items.push_back({read});
    term.subjects.push_back(name);
    term.type = type;
}

[[noreturn]] void refuse_name(const ExpressionToken& token, const ExpressionScope& scope) {
    std::vector<std::string> known = scope.signals->names();
    for (const NamedVariable& variable : scope.variables) {
        known.push_back(variable.name);
    }
    const auto guess = nearest_name(token.text, known);
    throw ExpressionError(token.at, "there is no signal or value " + in_quotes(token.text),
                          (guess ? "Did you mean " + *guess + "? " : "") +
                              "`driveloop signals` lists the signals.");
}

} // namespace

ValueType ValueType::of(std::string_view unit) {
    const std::vector<UnitReading> readings = unit_readings(unit);
    return {readings.empty() ? Dimension{} : readings.front().dimension};
}

std::string ValueType::unit() const {
    for (const char* named : {"N", "N·m", "W", "Pa"}) {
        if (of(named).dimension == dimension) {
            return named;
        }
    }
    constexpr std::array symbols{"m", "kg", "s", "K", "rad"};
    std::array<std::vector<std::string>, 2> sides; // above and below the line
    for (const std::size_t i : {1U, 0U, 4U, 2U, 3U}) {
        const int power = std::abs(dimension.at(i));
        if (power > 0) {
            sides.at(dimension.at(i) > 0 ? 0 : 1)
                .push_back(symbols.at(i) + (power == 1   ? ""
                                            : power == 2 ? "²"
                                                         : "^" + std::to_string(power)));
        }
    }
    return (sides[0].empty() ? "1" : joined(sides[0], "·")) +
           (sides[1].empty() ? "" : "/" + joined(sides[1], "·"));
}

bool ValueType::agrees_with(const ValueType& other) const {
    const auto* compared = dimension.end() - (any_angle || other.any_angle ? 1 : 0);
    return condition == other.condition && std::equal(dimension.begin(), compared, other.dimension.begin());
}

bool ExpressionScope::is_free(const std::string& name) const {
    const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const auto taken = [&](const NamedVariable& other) { return lower_case(other.name) == lower_case(name); };
    return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
           std::ranges::all_of(name, plain) && !is_reserved_word(lower_case(name)) &&
           std::ranges::none_of(variables, taken);
}

Term number_term(const ExpressionToken& token) {
    // Where nothing tells, g is an acceleration and lb a force: the last of their readings.
    const UnitReading reading = token.units.empty() ? UnitReading{} : token.units.back();
    return {.items = {{{.constant = reading.unit.to_si(token.number)}}},
            .type = {reading.dimension},
            .at = token.at,
            .literal = token};
}

Term name_term(const ExpressionToken& token, const ExpressionScope& scope) {
    const std::string word = lower_case(token.text);
    if (word == "pi") {
        return {{{{.constant = math::pi}}}, {.any_angle = true}, token.at};
    }
    if (word == "true" || word == "false") {
        return {{{{.constant = word == "true" ? 1.0 : 0.0}}}, condition_type, token.at};
    }
    const auto matches = [&](const std::string& name) {
        return fnmatch(token.text.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
    };
    Term term{.at = token.at};
    for (std::size_t i = 0; i < scope.variables.size(); ++i) {
        if (const NamedVariable& variable = scope.variables[i]; matches(variable.name)) {
            add_match(term, token, variable.name, {Operation::variable, i}, variable.type);
        }
    }
    const bool is_variable = !term.items.empty();
    for (SignalId id = 0; id < scope.signals->size() && !is_variable; ++id) {
        if (const SignalInfo& signal = (*scope.signals)[id]; matches(signal.name)) {
            add_match(term, token, signal.name, {Operation::signal, id}, ValueType::of(signal.unit));
            term.whole_signal = signal.whole;
        }
    }
    if (term.items.empty()) {
        refuse_name(token, scope);
    }
    if (token.text.find('*') == std::string::npos) {
        term.subjects.clear();
    }
    return term;
}

} // namespace driveloop
