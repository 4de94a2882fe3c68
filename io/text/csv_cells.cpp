#include "io/text/csv_cells.h"

#include "io/text/strings.h"

#include <algorithm>
#include <array>

namespace driveloop {
namespace {

void skip_spaces(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
}

bool take_comment_mark(std::string_view& text) {
    skip_spaces(text);
    // "#N/A" and its kin are a spreadsheet's failed cells, and their rows must not vanish.
    constexpr std::array<std::string_view, 6> failures{"#N/A", "#DIV/", "#VALUE", "#REF", "#NUM", "#NAME"};
    if (std::ranges::any_of(failures, [&](std::string_view mark) { return text.starts_with(mark); })) {
        return false;
    }
    const std::size_t length = text.starts_with("//") ? 2 : static_cast<std::size_t>(text.starts_with('#'));
    text.remove_prefix(length);
    return length > 0;
}

} // namespace

CsvCells::CsvCells(std::string_view text, char separator, std::size_t most_rows) {
    int line = 1;
    while (!text.empty() && rows_.size() < most_rows) {
        const std::string_view before = text;
        take_row(text, separator, line);
        line += static_cast<int>(std::count(before.begin(), text.begin(), '\n'));
    }
}

void CsvCells::take_row(std::string_view& text, char separator, int line) {
    Row row{.first = static_cast<std::uint32_t>(edges_.size() - 1),
            .line = line,
            .comment = take_comment_mark(text)};
    for (bool more = true; more;) {
        skip_spaces(text);
        if (row.comment || !take_quoted(text, separator)) {
            const auto* end = std::ranges::find_if(text, [=](char c) { return c == separator || c == '\n'; });
            const auto length = static_cast<std::size_t>(end - text.begin());
            letters_ += trimmed(text.substr(0, length));
            text.remove_prefix(length);
        }
        if (letters_.size() > edges_.back()) {
            row.width = static_cast<std::uint32_t>(edges_.size()) - row.first;
        }
        edges_.push_back(static_cast<std::uint32_t>(letters_.size()));
        more = text.starts_with(separator);
        text.remove_prefix(text.empty() ? 0 : 1);
    }
    edges_.resize(row.first + row.width + 1);
    if (row.width > 0) {
        rows_.push_back(row);
    }
}

/// A quote that does not close at the end of a cell is an ordinary letter.
bool CsvCells::take_quoted(std::string_view& text, char separator) {
    if (!text.starts_with('"')) {
        return false;
    }
    std::size_t close = text.find('"', 1);
    while (close != std::string_view::npos && text.substr(close).starts_with("\"\"")) {
        close = text.find('"', close + 2);
    }
    if (close == std::string_view::npos) {
        return false;
    }
    std::string_view rest = text.substr(close + 1);
    skip_spaces(rest);
    if (!rest.empty() && rest.front() != separator && rest.front() != '\n') {
        return false;
    }
    letters_ += replaced(trimmed(text.substr(1, close - 1)), "\"\"", "\"");
    text = rest;
    return true;
}

std::string_view CsvCells::cell(std::size_t row, std::size_t column) const noexcept {
    if (column >= rows_[row].width) {
        return {};
    }
    const std::size_t index = rows_[row].first + column;
    return std::string_view(letters_).substr(edges_[index], edges_[index + 1] - edges_[index]);
}

} // namespace driveloop
