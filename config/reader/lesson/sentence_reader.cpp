#include "config/reader/lesson/lesson_parts.h"
#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

/// Takes the last " WORD REST" off the end, and gives the rest.
std::string take_after(std::string& text, const std::string& word) {
    const std::size_t at = text.rfind(" " + word + " ");
    if (at == std::string::npos) {
        return "";
    }
    std::string rest(trimmed(std::string_view(text).substr(at + word.size() + 2)));
    text.resize(at);
    return rest;
}

/// [KIND] EXPRESSION [in UNIT] [during GOAL]
LessonFigure read_figure(const Section& section, const std::string& key, std::string text,
                         LessonFigure figure, const std::vector<std::string>& goals,
                         const Formulas& formulas) {
    const std::vector<std::string> kinds{"at", "before", "last", "greatest", "least", "mean", "total"};
    if (const auto kind = std::ranges::find(kinds, text.substr(0, text.find(' '))); kind != kinds.end()) {
        figure.kind = static_cast<LessonFigure::Kind>(kind - kinds.begin());
        text.erase(0, kind->size());
    }
    if (const std::string goal = take_after(text, "during"); !goal.empty()) {
        figure.goals = {find_named(section, key, goal, goals, "lesson.goal")};
    }
    const std::string symbol = take_after(text, "in");
    if (const auto value = formulas.any_within(section, key, std::string(trimmed(text)))) {
        ValueType type = value->type;
        type.condition = false;
        type.dimension[2] += figure.kind == LessonFigure::Kind::total ? 1 : 0;
        figure.expression = value->expression;
        figure.unit = read_shown_unit(section, key, symbol, type);
    }
    return figure;
}

} // namespace

std::string read_words(const Section& section, const std::string& key) {
    const std::size_t problems = section.problem_count();
    std::vector<std::string> lines = split(section.text(key), '\n');
    std::erase(lines, "");
    if (lines.empty() && section.problem_count() == problems) {
        section.refuse(key, key + " is blank", "Write what the trainee is to read.");
    }
    return joined(lines, " ");
}

std::size_t find_named(const Section& section, const std::string& key, const std::string& name,
                       const std::vector<std::string>& names, const std::string& table) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        const auto guess = nearest_name(name, names);
        section.refuse(key, fmt::format("there is no {} named {}", table, in_quotes(name)),
                       (guess ? "Did you mean " + *guess + "? " : "") +
                           (names.empty() ? "Add a table [" + table + ".NAME]."
                                          : "Name one of: " + joined(names) + "."));
    }
    return static_cast<std::size_t>(found - names.begin());
}

ShownUnit read_shown_unit(const Section& section, const std::string& key, const std::string& symbol,
                          const ValueType& type) {
    if (symbol.empty()) {
        return {type.unit() == "1" ? "" : type.unit()};
    }
    for (const UnitReading& reading : unit_readings(symbol)) {
        if (type.agrees_with({reading.dimension})) {
            return {symbol, reading.unit.over / reading.unit.times, -reading.unit.zero};
        }
    }
    section.refuse(key, fmt::format("a value in {} cannot be shown in {}", type.unit(), in_quotes(symbol)),
                   "Give a unit of the same kind, or leave it out.");
    return {};
}

LessonSentence read_sentence(const Section& section, const std::string& key, const LessonFigure& like,
                             const std::vector<std::string>& goals, const Formulas& formulas,
                             LessonSettings& lesson) {
    const std::string text = read_words(section, key);
    LessonSentence sentence{{}, lesson.figures.size()};
    std::size_t from = 0;
    for (std::size_t open = text.find_first_of("{}"); open != std::string::npos;
         open = text.find_first_of("{}", from)) {
        const std::size_t close = text.find_first_of("{}", open + 1);
        if (text[open] != '{' || close == std::string::npos || text[close] != '}') {
            section.refuse(key, "the brace at " + in_quotes(text.substr(open)) + " has no partner",
                           "Write a figure as {greatest body.speed in km/h}.");
            break;
        }
        sentence.pieces.push_back(text.substr(from, open - from));
        const std::string inside(trimmed(std::string_view(text).substr(open + 1, close - open - 1)));
        lesson.figures.push_back(read_figure(section, key, inside, like, goals, formulas));
        from = close + 1;
    }
    sentence.pieces.push_back(text.substr(from));
    return sentence;
}

} // namespace driveloop
