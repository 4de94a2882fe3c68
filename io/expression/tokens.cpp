#include "io/expression/tokens.h"

#include "io/text/strings.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace driveloop {
namespace {

using Kind = ExpressionToken::Kind;
using Spelling = std::pair<std::string_view, std::string_view>;

/// Longer spellings come before those that they begin with.
constexpr auto symbols = std::to_array<Spelling>(
    {{"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"&&", "and"}, {"||", "or"}, {"**", "^"},
     {"≤", "<="},  {"≥", ">="},  {"≠", "!="},  {"−", "-"},   {"–", "-"},    {"×", "*"},   {"·", "*"},
     {"<", "<"},   {">", ">"},   {"=", "=="},  {"!", "not"}, {"+", "+"},    {"-", "-"},   {"*", "*"},
     {"/", "/"},   {"^", "^"},   {"(", "("},   {")", ")"},   {",", ","}});
constexpr std::array<std::string_view, 5> spaces{" ", "\t", "\n", "\r", "\u00A0"};
constexpr std::array<std::string_view, 8> unit_marks{"%", "°", "º", "µ", "μ", "²", "³", "℃"};

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

class Scanner {
public:
    Scanner(std::string_view text, const ExpressionScope& scope) : text_(text), scope_(&scope) {}

    ExpressionToken next() {
        at_ = past_spaces(at_);
        if (at_ == text_.size()) {
            return {.at = at_};
        }
        if (is_digit(peek(at_)) || (peek(at_) == '.' && is_digit(peek(at_ + 1)))) {
            return number();
        }
        return is_letter(peek(at_)) ? name() : symbol();
    }

private:
    [[nodiscard]] char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

    /// The length of whichever of `marks` stands here; 0 if none does.
    [[nodiscard]] std::size_t length_of(std::span<const std::string_view> marks, std::size_t at) const {
        const auto found =
            std::ranges::find_if(marks, [&](auto mark) { return text_.substr(at).starts_with(mark); });
        return found == marks.end() ? 0 : found->size();
    }

    [[nodiscard]] std::size_t past_spaces(std::size_t at) const {
        while (const std::size_t length = length_of(spaces, at)) {
            at += length;
        }
        return at;
    }

    /// Past one symbol of a unit and its power.
    [[nodiscard]] std::size_t past_unit_word(std::size_t start) const {
        std::size_t at = start;
        while (const std::size_t length = is_letter(peek(at)) || (at > start && is_digit(peek(at)))
                                              ? 1
                                              : length_of(unit_marks, at)) {
            at += length;
        }
        const std::size_t digit = at + (peek(at + 1) == '-' ? 2 : 1);
        return at > start && peek(at) == '^' && is_digit(peek(digit)) ? digit + 1 : at;
    }

    /// Takes as many words as make a unit. In "10 m / t", a variable t comes before the tonne.
    void take_unit(ExpressionToken& token) {
        constexpr std::array<std::string_view, 3> joints{"/", "*", "·"};
        const std::size_t start = past_spaces(at_);
        for (std::size_t word = start;;) {
            const std::size_t end = past_unit_word(word);
            const std::string_view spelt = text_.substr(word, end - word);
            const bool named =
                word > start && std::ranges::count(scope_->variables, spelt, &NamedVariable::name) > 0;
            auto readings = unit_readings(text_.substr(start, end - start));
            if (spelt.empty() || named || peek(end) == '.' || peek(end) == '(' || readings.empty()) {
                return;
            }
            token.units = std::move(readings);
            at_ = end;
            word = past_spaces(end);
            word = past_spaces(word + length_of(joints, word));
        }
    }

    ExpressionToken number() {
        ExpressionToken token{.kind = Kind::number, .at = at_};
        const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), token.number);
        if (error != std::errc()) {
            throw ExpressionError(at_, "this number is out of range", "Check its exponent.");
        }
        at_ = static_cast<std::size_t>(end - text_.data());
        if (peek(at_) == ',' && is_digit(peek(at_ + 1))) {
            throw ExpressionError(at_, "a comma between digits may be a decimal mark or part two values",
                                  "Write a decimal point, or put a space after the comma.");
        }
        take_unit(token);
        token.text = text_.substr(token.at, at_ - token.at);
        return token;
    }

    /// A star is a wildcard where it touches a dot of the name, and otherwise multiplies.
    ExpressionToken name() {
        const std::size_t start = at_;
        const auto is_wildcard = [&] {
            return peek(at_) == '*' &&
                   (peek(at_ - 1) == '.' || (peek(at_ + 1) == '.' && is_letter(peek(at_ + 2))));
        };
        while (is_letter(peek(at_)) || is_digit(peek(at_)) || peek(at_) == '.' || is_wildcard()) {
            ++at_;
        }
        const std::string written(text_.substr(start, at_ - start));
        const std::string word = lower_case(written);
        const bool logic = word == "and" || word == "or" || word == "not";
        return {logic ? Kind::symbol : Kind::name, start, logic ? word : written};
    }

    ExpressionToken symbol() {
        for (const auto& [spelling, meaning] : symbols) {
            if (text_.substr(at_).starts_with(spelling)) {
                return {Kind::symbol, std::exchange(at_, at_ + spelling.size()), std::string(meaning)};
            }
        }
        throw ExpressionError(at_, "this character has no meaning here",
                              "The operators are + - * / ^ < <= > >= == != and or not, with round brackets.");
    }

    std::string_view text_;
    const ExpressionScope* scope_;
    std::size_t at_ = 0;
};

} // namespace

std::vector<ExpressionToken> tokens_of(std::string_view text, const ExpressionScope& scope) {
    Scanner scanner(text, scope);
    std::vector<ExpressionToken> tokens{scanner.next()};
    while (tokens.back().kind != Kind::end) {
        tokens.push_back(scanner.next());
    }
    return tokens;
}

} // namespace driveloop
