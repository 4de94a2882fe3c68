#include "io/can/dbc_statements.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace driveloop {
namespace {

using Kind = DbcToken::Kind;

constexpr std::size_t most_statements = 500'000;
constexpr std::size_t most_tokens = 6'000'000;
constexpr std::size_t longest_text = 1024; // bytes of a name or a value; comments are not read
constexpr std::string_view spaces = " \t\n\f\v";
constexpr std::string_view marks = ":|@(),[];";
constexpr std::string_view word_ends = " \t\n\f\v:|@(),[];\"";

bool is_keyword(std::string_view word) {
    static constexpr auto keywords = std::to_array<std::string_view>({"VERSION",
                                                                      "NS_",
                                                                      "NS_DESC_",
                                                                      "BS_",
                                                                      "BU_",
                                                                      "BO_",
                                                                      "SG_",
                                                                      "EV_",
                                                                      "CM_",
                                                                      "BA_",
                                                                      "BA_DEF_",
                                                                      "BA_DEF_DEF_",
                                                                      "BA_REL_",
                                                                      "BA_DEF_REL_",
                                                                      "BA_DEF_DEF_REL_",
                                                                      "BA_SGTYPE_",
                                                                      "BA_DEF_SGTYPE_",
                                                                      "BO_TX_BU_",
                                                                      "BU_BO_REL_",
                                                                      "BU_EV_REL_",
                                                                      "BU_SG_REL_",
                                                                      "CAT_",
                                                                      "CAT_DEF_",
                                                                      "ENVVAR_DATA_",
                                                                      "EV_DATA_",
                                                                      "FILTER",
                                                                      "SGTYPE_",
                                                                      "SGTYPE_VAL_",
                                                                      "SG_MUL_VAL_",
                                                                      "SIGTYPE_VALTYPE_",
                                                                      "SIG_GROUP_",
                                                                      "SIG_TYPE_REF_",
                                                                      "SIG_VALTYPE_",
                                                                      "VAL_",
                                                                      "VAL_TABLE_"});
    return std::ranges::find(keywords, word) != keywords.end();
}

std::string_view without(std::string_view leading, std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(leading), text.size()));
}

/// Whether what follows a quote ends a statement. An escaped quote needs the next statement as proof.
bool ends_statement(std::string_view after, bool escaped) {
    const std::string_view next = without(spaces, after);
    const std::string_view line = without(" \t", next.starts_with(';') ? next.substr(1) : after);
    const std::string_view word = without(spaces, line);
    const bool keyword_follows = word.empty() || is_keyword(word.substr(0, word.find_first_of(word_ends)));
    return next.starts_with(';')
               ? keyword_follows || (!escaped && line.starts_with('\n')) || word.starts_with("//")
               : keyword_follows && (line.empty() || line.starts_with('\n'));
}

/// Comments often hold quotes that nobody escaped, and a text may end in a backslash.
std::size_t closing_quote(std::string_view text, bool comment) {
    std::size_t at = text.find('"', 1);
    while (at != std::string_view::npos && (comment || text[at - 1] == '\\') &&
           !ends_statement(text.substr(at + 1), text[at - 1] == '\\')) {
        at = text.find('"', at + 1);
    }
    return at;
}

class Scanner {
public:
    explicit Scanner(const TextFile& file) : file_(&file), rest_(file.text) {}

    /// `keyword` is that of the statement being read.
    std::optional<DbcToken> next(std::string_view keyword) {
        take(rest_.find_first_not_of(spaces));
        while (rest_.starts_with("//")) {
            take(rest_.find('\n'));
            take(rest_.find_first_not_of(spaces));
        }
        const int line = line_;
        if (rest_.empty()) {
            return std::nullopt;
        }
        if (marks.find(rest_.front()) != std::string_view::npos) {
            return DbcToken{Kind::mark, take(1), line};
        }
        if (rest_.front() != '"') {
            return DbcToken{Kind::word, take(rest_.find_first_of(word_ends)), line};
        }
        const std::size_t end = closing_quote(rest_, keyword == "CM_");
        const std::string_view text = rest_.substr(1, end - 1);
        const bool one_line = keyword == "SG_" || keyword == "VERSION";
        if (end == std::string_view::npos || (one_line && text.find('\n') != std::string_view::npos)) {
            throw BadInput({file_->name, line}, "the quote that opens here is never closed",
                           "Add the closing quote, or check that the file is whole.");
        }
        take(end + 1);
        return DbcToken{Kind::text, text, line};
    }

    [[nodiscard]] int line() const noexcept { return line_; }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        line_ += static_cast<int>(std::ranges::count(taken, '\n'));
        return taken;
    }

    const TextFile* file_;
    std::string_view rest_;
    int line_ = 1;
};

std::string_view example_of(std::string_view keyword) {
    if (keyword == "BO_") {
        return "A message is written like: BO_ 256 Speeds: 8 Sender";
    }
    return keyword == "SG_"
               ? R"(A signal is written like: SG_ Speed : 0|16@1+ (0.01,0) [0|250] "km/h" Receiver)"
               : "Mend the line, or save the file again from the program that made it.";
}

} // namespace

std::optional<double> dbc_number(std::string_view text) noexcept {
    text = without("+", text);
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error == std::errc::result_out_of_range) { // editors round a double's own limits outward
        const bool tiny = text.find('-', 1) != std::string_view::npos;
        value = (tiny ? 0 : std::numeric_limits<double>::max()) * (text.starts_with('-') ? -1 : 1);
    }
    return error != std::errc::invalid_argument && end == text.end() && std::isfinite(value)
               ? std::optional(value)
               : std::nullopt;
}

std::optional<std::int64_t> dbc_whole(std::string_view text) noexcept {
    const bool negative = text.starts_with('-');
    std::string_view digits = text.substr(negative || text.starts_with('+') ? 1 : 0);
    const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
    digits.remove_prefix(hex ? 2 : 0);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, hex ? 16 : 10);
    if (error == std::errc{} && end == digits.end()) {
        return static_cast<std::int64_t>(negative ? 0 - value : value);
    }
    const auto number = dbc_number(text);
    return number && *number == std::floor(*number) && std::abs(*number) < 9e18
               ? std::optional(static_cast<std::int64_t>(*number))
               : std::nullopt;
}

bool DbcStatement::skip(std::string_view text) noexcept {
    const bool found = !done() && !next_is(Kind::text) && tokens_[next_].text == text;
    next_ += found ? 1 : 0;
    return found;
}

void DbcStatement::expect(std::string_view mark) {
    if (!skip(mark)) {
        refuse(in_quotes(mark));
    }
}

std::string DbcStatement::word(std::string_view wanted) {
    if (!next_is(Kind::word)) {
        refuse(wanted);
    }
    refuse_if_long();
    return std::string(tokens_[next_++].text);
}

std::string DbcStatement::text(std::string_view wanted) {
    if (!next_is(Kind::text)) {
        refuse(fmt::format("{} in quotes", wanted));
    }
    refuse_if_long();
    return replaced(tokens_[next_++].text, "\\\"", "\"");
}

std::string DbcStatement::value() {
    return next_is(Kind::text) ? text("") : word("a value");
}

double DbcStatement::number(std::string_view wanted) {
    const auto number = next_is(Kind::word) ? dbc_number(tokens_[next_].text) : std::nullopt;
    if (!number) {
        refuse(wanted);
    }
    ++next_;
    return *number;
}

std::int64_t DbcStatement::whole(std::string_view wanted) {
    const auto number = next_is(Kind::word) ? dbc_whole(tokens_[next_].text) : std::nullopt;
    if (!number) {
        refuse(wanted);
    }
    ++next_;
    return *number;
}

std::vector<std::string> DbcStatement::names() {
    std::vector<std::string> names;
    while (!done()) {
        if (!next_is(Kind::word) && tokens_[next_].line > tokens_.front().line &&
            tokens_[next_].text != ",") {
            throw BadInput({file_->name, tokens_[next_].line},
                           "this line begins with no keyword of a DBC file",
                           "A message begins with BO_ and a signal with SG_, each followed by a space.");
        }
        if (!skip(",")) {
            names.push_back(word("a node's name"));
        }
    }
    return names;
}

void DbcStatement::refuse_if_long() const {
    if (tokens_[next_].text.size() > longest_text) {
        refuse(fmt::format("at most {} characters", longest_text));
    }
}

void DbcStatement::refuse(std::string_view wanted) const {
    throw BadInput({file_->name, tokens_[done() ? next_ - 1 : next_].line},
                   done() ? fmt::format("{} ends where it needs {}", keyword(), wanted)
                          : fmt::format("{} has {} where it needs {}", keyword(),
                                        in_quotes(tokens_[next_].text), wanted),
                   std::string(example_of(keyword())));
}

std::vector<DbcStatement> split_dbc(const TextFile& file) {
    std::vector<DbcStatement> statements;
    Scanner scanner(file);
    bool open = false;
    int last_line = 0;
    std::size_t tokens = 0;
    while (const auto token = scanner.next(open ? statements.back().keyword() : "")) {
        if (token->kind == Kind::mark && token->text == ";") {
            open = false;
        } else if (!open ||
                   (token->kind == Kind::word && token->line > last_line && is_keyword(token->text))) {
            statements.emplace_back(file, *token);
            open = true;
        } else {
            statements.back().append(*token);
        }
        last_line = scanner.line();
        if (++tokens > most_tokens || statements.size() > most_statements) {
            throw BadInput({file.name, last_line},
                           fmt::format("there are more than {} statements, or {} words and marks",
                                       most_statements, most_tokens),
                           "Keep only the messages that are needed.");
        }
    }
    return statements;
}

} // namespace driveloop
