#include "io/terrain/survey_file.h"

#include "io/terrain/words.h"
#include "io/text/csv_cells.h"
#include "io/text/csv_limits.h"
#include "io/text/strings.h"
#include "io/text/units.h"

#include <fmt/core.h>

#include <set>

namespace driveloop {
namespace {

constexpr std::size_t rows_searched = 200;
constexpr std::array axis_names{"east", "north", "height"};

struct SurveyColumn {
    std::size_t index = 0;
    double unit = 1; ///< m
};
using SurveyColumns = std::array<SurveyColumn, 3>; ///< east, north, height

bool is_length(std::string_view cell) {
    const auto number = split_number(cell);
    return number && (number->rest.empty() || quantity_of(number->rest) == Quantity::length);
}

std::size_t numbers_in(const CsvCells& cells, std::size_t row) {
    std::size_t count = 0;
    for (std::size_t column = 0; column < cells.width(row); ++column) {
        count += is_length(cells.cell(row, column)) ? 1U : 0U;
    }
    return count;
}

bool is_point(const CsvCells& cells, std::size_t row) {
    return !cells.comment(row) && numbers_in(cells, row) >= 3;
}

/// Columns that are lined up with spaces, with a tab between them instead.
std::string with_tabs(std::string_view text) {
    std::string tabbed;
    int line = 1;
    for (Words words(text); !words.peek().empty();) {
        const std::string_view word = words.next();
        const bool joins =
            tabbed.empty() || tabbed.ends_with('#') || word.starts_with('(') || word.starts_with('[');
        tabbed.append(static_cast<std::size_t>(words.line() - line), '\n');
        tabbed += words.line() > line || joins ? "" : "\t";
        tabbed += word;
        line = words.line();
    }
    return tabbed;
}

struct SurveyCells {
    CsvCells cells;
    char separator = ',';
    std::size_t first = 0; ///< the first row that is a point
};

/// Cuts the text with whichever separator gives the most points.
/// Only the first `most_bytes` are looked at.
std::optional<SurveyCells> cut_into_cells(const TextFile& file, std::size_t most_bytes,
                                          std::size_t most_rows) {
    const std::string_view text = std::string_view(file.text).substr(0, most_bytes);
    const auto cut = [](std::string_view part, char separator, std::size_t rows) {
        return separator == ' ' ? CsvCells(with_tabs(part), '\t', rows) : CsvCells(part, separator, rows);
    };
    std::optional<SurveyCells> best;
    std::size_t most = 0;
    // Files with another separator may hold decimal commas, so the comma counts only where it does better.
    for (const char separator : {'\t', ';', '|', ' ', ','}) {
        const CsvCells cells = cut(text.substr(0, mebibyte), separator, rows_searched);
        std::vector<std::size_t> points;
        for (std::size_t row = 0; row < cells.rows(); ++row) {
            if (is_point(cells, row)) {
                points.push_back(row);
            }
        }
        if (points.size() > most) {
            most = points.size();
            best = SurveyCells{{}, separator, points.front()};
            while (best->first > 0 && !cells.comment(best->first - 1) &&
                   numbers_in(cells, best->first - 1) == 2) {
                --best->first; // a point that lacks a figure is not a title
            }
        }
    }
    if (best) {
        check_table_size(file, best->separator);
        best->cells = cut(text, best->separator, most_rows);
    }
    return best;
}

/// The unit, in m, that follows a name in a heading or stands below it.
std::optional<double> unit_named(const std::string& key) {
    const std::vector<std::pair<std::string_view, double>> units{
        {"m metre metres meter meters", 1},
        {"mm", 0.001},
        {"cm", 0.01},
        {"km", 1000},
        {"ft feet foot ift", 0.3048},
        {"usft ftus sft usfeet ussurveyfeet", 1200.0 / 3937}};
    for (const auto& [names, unit] : units) {
        if (std::ranges::count(split(names, ' '), key.starts_with("in") ? key.substr(2) : key) > 0) {
            return unit;
        }
    }
    return std::nullopt;
}

std::optional<SurveyColumn> column_named(const CsvCells& cells, std::size_t row, std::string_view names) {
    for (const std::string& name : split(names, ' ')) {
        for (std::size_t column = 0; column < cells.width(row); ++column) {
            const std::string key = name_key(cells.cell(row, column));
            if (key == name) {
                return SurveyColumn{column, unit_named(name_key(cells.cell(row + 1, column))).value_or(1)};
            }
            if (const auto unit =
                    key.starts_with(name) ? unit_named(key.substr(name.size())) : std::nullopt) {
                return SurveyColumn{column, *unit};
            }
        }
    }
    return std::nullopt;
}

std::optional<SurveyColumns> columns_by_header(const SurveyCells& survey) {
    for (std::size_t row = survey.first; row-- > 0;) {
        const auto east = column_named(survey.cells, row, "easting east eastings e x");
        const auto north = column_named(survey.cells, row, "northing north northings n y");
        const auto height =
            column_named(survey.cells, row, "elevation elev z rl level el height h ht altitude alt");
        if (east && north && height) {
            return SurveyColumns{*east, *north, *height};
        }
    }
    return std::nullopt;
}

/// A row of names above the points, with one for each number.
std::optional<std::size_t> heading_row(const SurveyCells& survey) {
    for (std::size_t row = 0; row < survey.first; ++row) {
        if (!survey.cells.comment(row) && numbers_in(survey.cells, row) == 0 &&
            survey.cells.width(row) >= numbers_in(survey.cells, survey.first)) {
            return row;
        }
    }
    return std::nullopt;
}

class PointReader {
public:
    PointReader(std::string name, const SurveyCells& survey) : name_(std::move(name)), survey_(survey) {
        // Survey figures have decimals and are never grouped, so "1,234" beside semicolons is not a thousand.
        for (std::size_t column = 0; column < cells().width(survey.first); ++column) {
            const std::string_view cell = cells().cell(survey.first, column);
            if (is_length(cell) && cell.find(',') != std::string_view::npos) {
                mark_ = mark_shown_by(cell) == DecimalMark::point ? DecimalMark::point : DecimalMark::comma;
                break;
            }
        }
    }

    [[nodiscard]] double value(std::size_t row, SurveyColumn column, std::string_view axis) const {
        const std::string_view cell = cells().cell(row, column.index);
        const auto plain = mark_ ? std::nullopt : plain_number(cell);
        if (plain && std::abs(*plain) < 1e12) {
            return *plain * column.unit;
        }
        const Origin origin{name_, cells().line(row)};
        if (!is_length(cell)) {
            throw BadInput(origin,
                           cell.empty() ? fmt::format("this point has no {}", axis)
                                        : fmt::format("its {}, {}, is not a number", axis, in_quotes(cell)),
                           "Complete the row or delete it. The file may have been cut short.");
        }
        return parse_quantity(cell, Quantity::length, origin, Unit{column.unit},
                              mark_.value_or(DecimalMark::point));
    }

    /// Point numbers come first if there are any. Then north comes before east, as on most instruments;
    /// without them it is x, y, z. Figures that can only be UTM's say otherwise.
    [[nodiscard]] std::string guess_columns() const {
        const bool numbered = has_point_names();
        const std::size_t first = numbered ? 1 : 0;
        const double one = value(survey_.first, {first}, "coordinate");
        const double other = value(survey_.first, {first + 1}, "coordinate");
        const auto utm = [](double east, double north) {
            return east > 1e5 && east < 9e5 && north > 3e6 && north < 1e7;
        };
        const bool east_first = utm(one, other) || (!numbered && !utm(other, one));
        return std::string(numbered ? "P" : "") + (east_first ? "ENZ" : "NEZ");
    }

private:
    [[nodiscard]] const CsvCells& cells() const noexcept { return survey_.cells; }

    [[nodiscard]] bool has_point_names() const {
        if (!is_length(cells().cell(survey_.first, 3))) {
            return false;
        }
        std::set<std::string_view> names;
        std::size_t rows = 0;
        std::size_t fractions = 0;
        for (std::size_t row = survey_.first; row < std::min(cells().rows(), survey_.first + rows_searched);
             ++row) {
            const std::string_view cell = cells().cell(row, 0);
            if (is_point(cells(), row)) {
                const double number = plain_number(cell).value_or(0);
                fractions += number != std::floor(number) ? 1U : 0U;
                names.insert(cell);
                ++rows;
            }
        }
        return 2 * fractions < rows && 4 * names.size() > 3 * rows;
    }

    std::string name_;
    const SurveyCells& survey_;
    std::optional<DecimalMark> mark_; ///< set if the numbers hold commas
};

SurveyColumns columns_by_letters(const std::string& name, const std::string& letters) {
    const std::string key = name_key(letters);
    SurveyColumns columns;
    constexpr std::array choices{"ex", "ny", "zh"};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        columns[axis].index = key.find_first_of(choices[axis]);
        if (columns[axis].index == std::string::npos ||
            columns[axis].index != key.find_last_of(choices[axis])) {
            throw BadInput(
                {name},
                fmt::format("the order {} does not give {} once", in_quotes(letters), axis_names[axis]),
                "Write columns with a letter for each, as in PNEZD, PENZD or XYZ.");
        }
    }
    return columns;
}

} // namespace

bool looks_like_survey(const TextFile& file) {
    const auto survey = cut_into_cells(file, mebibyte, rows_searched);
    return survey && (columns_by_header(*survey) || !heading_row(*survey));
}

Survey read_survey(const TextFile& file, const std::string& columns, std::optional<double> unit) {
    const auto found = cut_into_cells(file, file.text.size(), most_survey_points + rows_searched + 1);
    if (!found) {
        throw BadInput({file.name}, "there are no survey points: no row has three numbers",
                       "Give each point a row with its east, north and height.");
    }
    const CsvCells& cells = found->cells;
    if (cells.rows() - found->first > most_survey_points) {
        throw BadInput({file.name},
                       fmt::format("there are more points than the limit of {}", most_survey_points),
                       "Thin them out, or export them as a height map.");
    }
    Survey survey;
    const PointReader reader(file.name, *found);
    std::optional<SurveyColumns> order =
        columns.empty() ? columns_by_header(*found) : columns_by_letters(file.name, columns);
    if (!order) {
        if (const auto row = heading_row(*found)) {
            throw BadInput(
                {file.name, cells.line(*row)}, "the header does not name east, north and height",
                "Name them Easting, Northing and Elevation, or give the order, as in columns = \"PNEZD\".");
        }
        survey.guessed_columns = reader.guess_columns();
        order = columns_by_letters(file.name, survey.guessed_columns);
    }
    for (std::size_t row = found->first; row < cells.rows(); ++row) {
        const auto value = [&](std::size_t axis) {
            return reader.value(row, {(*order)[axis].index, unit.value_or((*order)[axis].unit)},
                                axis_names[axis]);
        };
        if (!cells.comment(row)) {
            survey.points.push_back({{value(0), value(1), value(2)}, cells.line(row)});
        }
    }
    return survey;
}

} // namespace driveloop
