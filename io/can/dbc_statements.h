#pragma once

#include "io/text/problems.h"
#include "io/text/text_file.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

struct DbcToken {
    enum class Kind : std::uint8_t { word, text, mark };

    Kind kind = Kind::word;
    std::string_view text; ///< without quotes
    int line = 0;
};

/// A keyword of a DBC file and what follows it, read from left to right. The file must outlive it.
/// Whatever takes a token throws BadInput, naming what was wanted, if the next is of another kind.
class DbcStatement {
public:
    DbcStatement(const TextFile& file, const DbcToken& keyword) : file_(&file), tokens_{keyword} {}
    void append(const DbcToken& token) { tokens_.push_back(token); }

    [[nodiscard]] std::string_view keyword() const noexcept { return tokens_.front().text; }
    [[nodiscard]] Origin origin() const { return {file_->name, tokens_.front().line}; }
    [[nodiscard]] bool done() const noexcept { return next_ == tokens_.size(); }
    [[nodiscard]] bool next_is(DbcToken::Kind kind) const noexcept {
        return !done() && tokens_[next_].kind == kind;
    }

    /// Takes the next token if it is this word or mark.
    bool skip(std::string_view text) noexcept;
    void expect(std::string_view mark);
    std::string word(std::string_view wanted);
    std::string text(std::string_view wanted);
    /// A word or a text.
    std::string value();
    double number(std::string_view wanted);
    /// One above 2^63 wraps round to below zero.
    std::int64_t whole(std::string_view wanted);
    /// The words that are left, with or without commas.
    std::vector<std::string> names();

    [[noreturn]] void refuse(std::string_view wanted) const;

private:
    void refuse_if_long() const;

    const TextFile* file_;
    std::vector<DbcToken> tokens_;
    std::size_t next_ = 1;
};

/// A statement ends at a semicolon, or where a line begins with a keyword. Throws BadInput for an open quote.
std::vector<DbcStatement> split_dbc(const TextFile& file);

std::optional<double> dbc_number(std::string_view text) noexcept;
std::optional<std::int64_t> dbc_whole(std::string_view text) noexcept;

} // namespace driveloop
