#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// Delimited text cut into trimmed, unquoted cells (RFC 4180), without blank rows or empty cells at row ends.
class CsvCells {
public:
    CsvCells() = default;
    /// Stops after `most_rows`.
    CsvCells(std::string_view text, char separator, std::size_t most_rows = SIZE_MAX);

    [[nodiscard]] std::size_t rows() const noexcept { return rows_.size(); }
    [[nodiscard]] std::size_t width(std::size_t row) const noexcept { return rows_[row].width; }
    [[nodiscard]] int line(std::size_t row) const noexcept { return rows_[row].line; }
    /// Whether the row began with # or //. Its cells are those after that mark.
    [[nodiscard]] bool comment(std::size_t row) const noexcept { return rows_[row].comment; }
    /// Empty past the row's end.
    [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const noexcept;

private:
    struct Row {
        std::uint32_t first = 0;
        std::uint32_t width = 0;
        int line = 0;
        bool comment = false;
    };

    void take_row(std::string_view& text, char separator, int line);
    bool take_quoted(std::string_view& text, char separator);

    std::string letters_;                 ///< every cell, end to end
    std::vector<std::uint32_t> edges_{0}; ///< cell i runs from edges_[i] to edges_[i + 1]
    std::vector<Row> rows_;
};

} // namespace driveloop
