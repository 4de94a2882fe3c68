#pragma once

#include "io/text/csv_cells.h"
#include "io/text/problems.h"
#include "io/text/text_file.h"
#include "io/text/units.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

inline constexpr std::size_t csv_size_limit = 128 * mebibyte;

struct CsvColumn {
    std::size_t index = 0;
    std::string heading; ///< as written: "Speed (mph)"
    std::string name;    ///< "Speed"
    std::string unit;    ///< "mph"; empty if the file gives none
};

/// A table of numbers under a header, as spreadsheets, loggers and people write it.
///
/// The separator and the decimal mark are worked out from the text. Titles above the header, comments and
/// blank rows are skipped. A column's unit may follow its name or stand in a row below it.
class CsvTable {
public:
    /// Throws BadInput if there is no header with rows below it, or if a row is wider than the header.
    explicit CsvTable(const TextFile& file);

    /// The columns that hold anything.
    [[nodiscard]] const std::vector<CsvColumn>& columns() const noexcept { return columns_; }
    /// The column that has one of these names, in any case and punctuation. Throws BadInput if two do.
    [[nodiscard]] std::optional<CsvColumn> find(const std::vector<std::string>& names) const;
    [[nodiscard]] std::size_t rows() const noexcept { return rows_.size(); }
    [[nodiscard]] std::string_view cell(std::size_t row, const CsvColumn& column) const noexcept;

    /// A column in SI. A cell's own unit comes first, then the column's. Adds a problem for each of the first
    /// few cells that cannot be read, and then gives nothing.
    [[nodiscard]] std::vector<double> values(const CsvColumn& column, Quantity quantity,
                                             Problems& problems) const;
    /// The same for the first `count` rows of a log, with NaN for a cell that is empty or says NaN, n/a or
    /// the like.
    [[nodiscard]] std::vector<double> values_with_gaps(const CsvColumn& column, Quantity quantity,
                                                       std::size_t count, Problems& problems) const;

    [[nodiscard]] Origin origin(std::size_t row) const { return {name_, cells_.line(rows_[row])}; }
    [[nodiscard]] Origin header_origin() const { return {name_, header_line_}; }
    /// The headings, listed for a message.
    [[nodiscard]] std::string headings() const;

private:
    [[nodiscard]] std::vector<double> read_values(const CsvColumn& column, Quantity quantity,
                                                  std::size_t count, bool gaps, Problems& problems) const;
    void read_columns(std::size_t header, std::optional<std::size_t> units, char separator);
    [[nodiscard]] DecimalMark find_decimal_mark(char separator) const;

    std::string name_;
    CsvCells cells_;
    int header_line_ = 0;
    std::vector<std::size_t> rows_; ///< the rows of cells_ that hold data
    std::vector<CsvColumn> columns_;
    DecimalMark mark_ = DecimalMark::unknown;
};

} // namespace driveloop
