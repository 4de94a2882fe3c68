#include "tools/tyre/tyre_points.h"

#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

struct PointColumn {
    std::string_view heading;
    std::string_view name; ///< for a heading that has another unit, as in "alpha (deg)"
    Quantity quantity;
    double TyrePoint::* member;
};

constexpr std::array<PointColumn, 6> point_columns{
    {{"Fz_N", "Fz", Quantity::force, &TyrePoint::load},
     {"kappa", "kappa", Quantity::number, &TyrePoint::kappa},
     {"alpha_rad", "alpha", Quantity::angle, &TyrePoint::alpha},
     {"gamma_rad", "gamma", Quantity::angle, &TyrePoint::camber},
     {"Vx_mps", "Vx", Quantity::speed, &TyrePoint::speed},
     {"p_Pa", "p", Quantity::pressure, &TyrePoint::pressure}}};
constexpr auto result_headings = "Fx_N,Fy_N,Mx_Nm,My_Nm,Mz_Nm";

/// A column of the output that repeats one of the input: in SI if it was read, and otherwise as written.
struct Echo {
    CsvColumn column;
    const PointColumn* read = nullptr;
};

struct Points {
    std::vector<TyrePoint> rows;
    std::vector<Echo> echoes;
};

std::optional<CsvColumn> find_column(const CsvTable& table, const PointColumn& wanted) {
    std::optional<CsvColumn> column = table.find({std::string(wanted.heading), std::string(wanted.name)});
    if (column && column->unit.empty() && name_key(column->name) == name_key(wanted.heading)) {
        column->unit = si_unit(wanted.quantity);
    }
    return column;
}

bool is_result(const CsvColumn& column) {
    return std::ranges::count(split(result_headings, ','), name_key(column.heading), name_key) > 0;
}

Points read_points(const CsvTable& table) {
    Points points{.rows = std::vector<TyrePoint>(table.rows())};
    for (const CsvColumn& column : table.columns()) {
        if (!is_result(column)) {
            points.echoes.push_back({column});
        }
    }
    Problems problems;
    for (const PointColumn& wanted : point_columns) {
        const std::optional<CsvColumn> column = find_column(table, wanted);
        if (!column) {
            if (wanted.member != &TyrePoint::pressure) {
                problems.add(table.header_origin(),
                             fmt::format("there is no column {} among {}", wanted.heading, table.headings()),
                             "Give the columns Fz_N,kappa,alpha_rad,gamma_rad,Vx_mps and, if wanted, p_Pa.");
            }
            continue;
        }
        const std::vector<double> values = table.values(*column, wanted.quantity, problems);
        for (std::size_t row = 0; row < values.size(); ++row) {
            points.rows[row].*wanted.member = values[row];
        }
        for (Echo& echo : points.echoes) {
            echo.read = echo.column.index == column->index ? &wanted : echo.read;
        }
    }
    problems.throw_if_any();
    return points;
}

std::string as_cell(std::string_view text) {
    return text.find_first_of(",\"\n") == std::string_view::npos ? std::string(text)
                                                                 : '"' + replaced(text, "\"", "\"\"") + '"';
}

/// Counts the rows that one notice is about.
struct Tally {
    std::size_t rows = 0;
    Origin first;

    void add(bool applies, const CsvTable& table, std::size_t row) {
        if (applies && rows++ == 0) {
            first = table.origin(row);
        }
    }
    void report(std::vector<std::string>& notices, const std::string& what) const {
        if (rows > 0) {
            notices.push_back(
                fmt::format("{}:{}: {} {}", first.file, first.line,
                            rows == 1 ? "this row" : fmt::format("this row and {} more", rows - 1), what));
        }
    }
};

} // namespace

EvaluatedPoints evaluate_points(const TyreRig& rig, const CsvTable& table) {
    const Points points = read_points(table);
    EvaluatedPoints result;
    for (const Echo& echo : points.echoes) {
        result.csv += as_cell(echo.read != nullptr ? echo.read->heading : echo.column.heading) + ',';
    }
    result.csv += std::string(result_headings) + '\n';

    std::array<Tally, tyre_input_count> outside;
    Tally lifted;
    Tally idle_pressure;
    for (std::size_t row = 0; row < points.rows.size(); ++row) {
        const TyrePoint& point = points.rows[row];
        const TyreForces f = rig.at(point);
        if (point.pressure < 0 || !std::isfinite(f.fx + f.fy + f.mx + f.my + f.mz)) {
            throw BadInput(table.origin(row),
                           point.pressure < 0 ? "the pressure is negative"
                                              : "the tyre has no finite force here",
                           "Check the row's values and their units.");
        }
        for (const Echo& echo : points.echoes) {
            result.csv += echo.read != nullptr ? fmt::format("{},", point.*echo.read->member)
                                               : as_cell(table.cell(row, echo.column)) + ',';
        }
        // Adding 0 turns −0 into 0.
        result.csv += fmt::format("{},{},{},{},{}\n", f.fx + 0, f.fy + 0, f.mx + 0, f.my + 0, f.mz + 0);
        for (std::size_t i = 0; i < outside.size(); ++i) {
            outside.at(i).add(f.out_of_range.at(i), table, row);
        }
        lifted.add(point.load < 0, table, row);
        idle_pressure.add(point.pressure > 0 && !rig.depends_on_pressure(), table, row);
    }
    for (std::size_t i = 0; i < outside.size(); ++i) {
        const auto input = static_cast<TyreInput>(i);
        outside.at(i).report(result.notices,
                             fmt::format("fell outside the valid range, {}; {}",
                                         describe_range(input, rig.range(input)),
                                         input == TyreInput::load ? "a load above it is held at the limit"
                                                                  : "the nearest limit was used"));
    }
    lifted.report(result.notices,
                  "had a negative load, which gives no force; a load on the ground is positive");
    idle_pressure.report(result.notices, "gave a pressure, on which this tyre's data do not depend");
    return result;
}

} // namespace driveloop
