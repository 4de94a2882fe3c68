#include "io/text/csv_table.h"

#include "io/text/csv_limits.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace driveloop {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t rows_searched = 500;
constexpr std::size_t bytes_searched = mebibyte;
constexpr std::size_t most_columns = 4096;
constexpr std::size_t most_problems_per_column = 5;

struct Layout {
    char separator = ',';
    std::size_t header = 0;
    std::optional<std::size_t> units;
};

std::string_view unbracketed(std::string_view text) {
    const bool bracketed = text.size() >= 2 && std::string_view("[(<{").find(text.front()) != npos &&
                           std::string_view("])>}").find(text.back()) != npos;
    return bracketed ? trimmed(text.substr(1, text.size() - 2)) : text;
}

bool is_numeric(std::string_view cell) {
    const auto number = split_number(cell);
    return number && (number->rest.empty() || (!number->rest.starts_with('/') && quantity_of(number->rest)));
}

/// How loggers, spreadsheets, R and NumPy write a missing value.
bool is_gap(std::string_view cell) {
    if (split_number(cell)) {
        return false;
    }
    const std::string word = name_key(cell);
    return word.empty() || word == "nan" || word == "na" || word == "nv" || word == "null" || word == "none";
}

std::size_t count_cells(const CsvCells& cells, std::size_t row, bool (*test)(std::string_view)) {
    std::size_t count = 0;
    for (std::size_t column = 0; column < std::min(cells.width(row), most_columns); ++column) {
        count += test(cells.cell(row, column)) ? 1U : 0U;
    }
    return count;
}

std::size_t filled_cells(const CsvCells& cells, std::size_t row) {
    return count_cells(cells, row, [](std::string_view cell) { return !cell.empty(); });
}

bool is_names(const CsvCells& cells, std::size_t row) {
    return filled_cells(cells, row) >= 2 && count_cells(cells, row, is_numeric) == 0;
}

bool is_units(const CsvCells& cells, std::size_t row) {
    const auto other = [](std::string_view cell) {
        // Any word in brackets may be a unit, except in the angle brackets that VECTO puts round names.
        return !cell.empty() && (unbracketed(cell) == cell || cell.starts_with('<')) &&
               !quantity_of(unbracketed(cell));
    };
    const auto value = [](std::string_view cell) { return cell != "1" && is_numeric(cell); };
    return count_cells(cells, row, other) == 0 && count_cells(cells, row, value) == 0 &&
           count_cells(cells, row, is_numeric) < filled_cells(cells, row);
}

/// A line of a title block, such as "Rate,100", begins with a word and is no more than half numbers.
bool is_data(const CsvCells& cells, std::size_t row) {
    const std::size_t filled = filled_cells(cells, row);
    return !cells.comment(row) && filled >= 2 && !is_units(cells, row) &&
           (is_numeric(cells.cell(row, 0)) || 2 * count_cells(cells, row, is_numeric) > filled);
}

/// The header is the last row of names above the data. It may be a comment, as NumPy writes it.
std::optional<Layout> layout_with(std::string_view text, char separator) {
    const CsvCells cells(text.substr(0, bytes_searched), separator, rows_searched);
    std::optional<Layout> plain;
    std::optional<Layout> commented;
    for (std::size_t row = 0; row < cells.rows(); ++row) {
        if ((plain || commented) && is_data(cells, row)) {
            return plain ? plain : commented;
        }
        std::optional<Layout>& layout = cells.comment(row) ? commented : plain;
        if (layout && layout->header + 1 == row && is_units(cells, row)) {
            layout->units = row;
        } else if (is_names(cells, row)) {
            layout = Layout{separator, row, std::nullopt};
        }
    }
    return std::nullopt;
}

Layout find_layout(const TextFile& file) {
    // The comma comes late because files that use another separator also hold decimal commas.
    std::string separators = "\t;|,";
    if (lower_case(file.text.substr(0, 4)) == "sep=" && file.text.size() > 4) {
        separators.insert(0, 1, file.text[4]);
    }
    for (const char separator : separators) {
        if (const auto layout = layout_with(file.text, separator)) {
            return *layout;
        }
    }
    throw BadInput(
        {file.name, 1},
        trimmed(file.text).empty() ? "the file is empty" : "there is no header with rows of numbers below it",
        "Write a row that names two or more columns, then rows of numbers, with commas, semicolons or "
        "tabs between the cells.");
}

/// Splits "speed [km/h]", "Speed (mph)", "speed_kmh", "speed in km/h" and "speed / km/h".
CsvColumn split_heading(std::size_t index, std::string_view heading) {
    CsvColumn column{index, std::string(heading), std::string(unbracketed(heading)), ""};
    const std::string_view text = heading.starts_with('<') && heading.ends_with('>') ? column.name : heading;
    const std::size_t bracket = text.find_first_of(text.ends_with(')') ? "(" : "[{", 1);
    if (bracket != npos) {
        column.unit = unbracketed(text.substr(bracket));
        column.name = std::string(trimmed(text.substr(0, bracket)));
        return column;
    }
    if (text.find(" at ") != npos || text.find("_at_") != npos) {
        return column; // "torque at 1000 rpm" is not in rpm
    }
    for (std::size_t at = text.find_first_of("_ ,/", 1); at != npos;
         at = text.find_first_of("_ ,/", at + 1)) {
        std::string_view unit = trimmed(text.substr(at + 1));
        unit.remove_prefix(unit.starts_with("in ") ? 3 : 0);
        if (!unit.starts_with('/') && unit != "1" && quantity_of(unit)) {
            column.unit = unit;
            column.name = std::string(text.substr(0, at));
            break;
        }
    }
    return column;
}

} // namespace

CsvTable::CsvTable(const TextFile& file) : name_(file.name) {
    const Layout layout = find_layout(file);
    check_table_size(file, layout.separator);
    cells_ = CsvCells(file.text, layout.separator);
    header_line_ = cells_.line(layout.header);
    for (std::size_t row = layout.units.value_or(layout.header) + 1; row < cells_.rows(); ++row) {
        if (!cells_.comment(row)) {
            rows_.push_back(row);
        }
    }
    read_columns(layout.header, layout.units, layout.separator);
    mark_ = find_decimal_mark(layout.separator);
}

void CsvTable::read_columns(std::size_t header, std::optional<std::size_t> units, char separator) {
    const std::size_t width = cells_.width(header);
    if (width > most_columns) {
        throw BadInput(header_origin(), fmt::format("there are more than {} columns", most_columns),
                       "Keep only the columns that are needed.");
    }
    check_cell_count(name_, rows() * width); // short rows count in full
    for (std::size_t row = 0; row < rows(); ++row) {
        if (cells_.width(rows_[row]) > width) {
            throw BadInput(origin(row),
                           fmt::format("this row has {} cells, but the header names {}",
                                       cells_.width(rows_[row]), width),
                           separator == ','
                               ? "Name every column. With decimal commas, put semicolons between the cells."
                               : "Name every column, or remove the extra cells.");
        }
    }
    for (std::size_t index = 0; index < width; ++index) {
        CsvColumn column = split_heading(index, cells_.cell(header, index));
        // A bare dash fills a cell that has nothing to say; "[-]" is the unit of a pure number.
        if (const std::string_view unit = units ? cells_.cell(*units, index) : "";
            !unit.empty() && unit != "-") {
            column.unit = unbracketed(unit);
        }
        const auto filled = [&](std::size_t row) { return !cells_.cell(row, index).empty(); };
        if (!column.heading.empty() || std::ranges::any_of(rows_, filled)) {
            columns_.push_back(std::move(column));
        }
    }
}

DecimalMark CsvTable::find_decimal_mark(char separator) const {
    bool points = false;
    bool commas = false;
    for (const std::size_t row : rows_) {
        for (std::size_t index = 0; index < cells_.width(row); ++index) {
            const auto number = split_number(cells_.cell(row, index));
            // A date such as 24.12.2025 says nothing about numbers.
            if (number && (number->rest.empty() || is_numeric(cells_.cell(row, index))) &&
                std::ranges::count(number->digits, '.') < 2) {
                const DecimalMark shown = mark_shown_by(number->digits);
                points = points || shown == DecimalMark::point;
                commas = commas || shown == DecimalMark::comma;
            }
        }
    }
    if (points != commas) {
        return points ? DecimalMark::point : DecimalMark::comma;
    }
    return points || separator == ';' ? DecimalMark::unknown : DecimalMark::usually_point;
}

std::optional<CsvColumn> CsvTable::find(const std::vector<std::string>& names) const {
    const auto named = [&](const std::string& text) {
        return std::ranges::any_of(
            names, [key = name_key(text)](const auto& name) { return name_key(name) == key; });
    };
    std::optional<CsvColumn> found;
    for (const CsvColumn& column : columns_) {
        if (!named(column.name) && !named(column.heading)) {
            continue;
        }
        if (found) {
            throw BadInput(header_origin(),
                           fmt::format("the columns {} and {} both give {}", in_quotes(found->heading),
                                       in_quotes(column.heading), names.front()),
                           "Remove or rename one of them.");
        }
        found = column;
        if (!named(column.name) && column.heading.ends_with(column.unit)) {
            found->unit.clear(); // what looked like a unit is the end of the name
        }
    }
    return found;
}

std::string_view CsvTable::cell(std::size_t row, const CsvColumn& column) const noexcept {
    return cells_.cell(rows_[row], column.index);
}

std::vector<double> CsvTable::values(const CsvColumn& column, Quantity quantity, Problems& problems) const {
    return read_values(column, quantity, rows(), false, problems);
}

std::vector<double> CsvTable::values_with_gaps(const CsvColumn& column, Quantity quantity, std::size_t count,
                                               Problems& problems) const {
    return read_values(column, quantity, std::min(count, rows()), true, problems);
}

std::vector<double> CsvTable::read_values(const CsvColumn& column, Quantity quantity, std::size_t count,
                                          bool gaps, Problems& problems) const {
    const std::string subject = "column " + in_quotes(column.heading);
    std::optional<Unit> unit;
    try {
        if (!column.unit.empty()) {
            unit = parse_unit(column.unit, quantity, header_origin());
        }
    } catch (const BadInput& error) {
        problems.add(error, subject);
        return {};
    }
    std::vector<double> values;
    values.reserve(count);
    Origin where = header_origin();
    for (std::size_t row = 0; row < count && row - values.size() < most_problems_per_column; ++row) {
        where.line = cells_.line(rows_[row]);
        try {
            const std::string_view text = cell(row, column);
            values.push_back(gaps && is_gap(text) ? std::numeric_limits<double>::quiet_NaN()
                                                  : parse_quantity(text, quantity, where, unit, mark_));
        } catch (const BadInput& error) {
            problems.add(error, subject);
        }
    }
    return values.size() == count ? values : std::vector<double>();
}

std::string CsvTable::headings() const {
    std::vector<std::string> headings;
    headings.reserve(columns_.size());
    for (const CsvColumn& column : columns_) {
        headings.push_back(in_quotes(column.heading));
    }
    return joined(headings);
}

} // namespace driveloop
