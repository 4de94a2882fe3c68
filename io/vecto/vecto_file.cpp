#include "io/vecto/vecto_file.h"

#include "io/text/csv_table.h"
#include "io/text/strings.h"
#include "rt_core/math/scalar.h"

#include <fmt/core.h>

#include <filesystem>
#include <numeric>

namespace driveloop {
namespace {

struct VectoColumn {
    std::vector<std::string> names; ///< the first is VECTO's own
    Quantity quantity = Quantity::number;
    int sign = 0; ///< that its values must have, or 0 for either
};

struct Layout {
    std::string ending;
    std::string title;
    std::vector<VectoColumn> columns;
};

const std::vector<Layout>& layouts() {
    static const std::vector<Layout> all{
        {"vfld",
         "full-load curve",
         {{{"engine speed", "n"}, Quantity::angular_speed, 1},
          {{"full load torque", "Mfull"}, Quantity::torque},
          {{"motoring torque", "Mdrag"}, Quantity::torque, -1}}},
        {"vtcc",
         "torque converter",
         {{{"speed ratio"}},
          {{"torque ratio"}, Quantity::number, 1},
          {{"MP1000", "input torque at reference rpm", "input torque"}, Quantity::torque}}},
        {"vgbs",
         "shift lines",
         {{{"engine torque", "M"}, Quantity::torque},
          {{"downshift rpm", "nDown"}, Quantity::angular_speed, 1},
          {{"upshift rpm", "nUp"}, Quantity::angular_speed, 1}}},
        {"vrlm",
         "retarder drag",
         {{{"retarder speed"}, Quantity::angular_speed, 1}, {{"torque loss"}, Quantity::torque, 1}}}};
    return all;
}

/// By name if every name is there, and else by place, as VECTO does.
std::vector<CsvColumn> find_columns(const CsvTable& table, const Layout& layout) {
    std::vector<CsvColumn> found;
    std::vector<std::string> names;
    bool misplaced = false;
    for (const VectoColumn& column : layout.columns) {
        if (const auto match = table.find(column.names)) {
            found.push_back(*match);
            misplaced = misplaced || names.size() >= table.columns().size() ||
                        match->index != table.columns()[names.size()].index;
        }
        names.push_back(column.names.front());
    }
    if (found.size() == names.size()) {
        return found;
    }
    if (misplaced || table.columns().size() < names.size()) {
        throw BadInput(
            table.header_origin(),
            fmt::format("the columns {} are not those of a .{} file", table.headings(), layout.ending),
            "Give " + joined(names) + ", in that order.");
    }
    return {table.columns().begin(), table.columns().begin() + std::ssize(names)};
}

/// VECTO takes rows in any order, and draws a step with two rows at one value.
std::vector<std::vector<double>> sorted(const std::vector<std::vector<double>>& columns) {
    const std::vector<double>& keys = columns.front();
    std::vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return keys[row]; });
    const double hair = 1e-7 * (keys[order.back()] - keys[order.front()]);
    std::vector<std::vector<double>> result(columns.size());
    for (const std::size_t row : order) {
        const double least = result[0].empty() ? keys[row] : result[0].back() + hair;
        result[0].push_back(std::max(keys[row], least));
        for (std::size_t c = 1; c < columns.size(); ++c) {
            result[c].push_back(columns[c][row]);
        }
    }
    return result;
}

} // namespace

std::optional<VectoKind> vecto_kind(const std::string& path) {
    const auto found = std::ranges::find(
        layouts(), name_key(std::filesystem::path(path).extension().string()), &Layout::ending);
    return found == layouts().end() ? std::nullopt
                                    : std::optional(static_cast<VectoKind>(found - layouts().begin()));
}

std::vector<std::vector<double>> read_vecto(const TextFile& file, VectoKind kind) {
    const Layout& layout = layouts()[static_cast<std::size_t>(kind)];
    const CsvTable table(file);
    Problems problems;
    std::vector<std::vector<double>> columns;
    for (CsvColumn column : find_columns(table, layout)) {
        const VectoColumn& wanted = layout.columns[columns.size()];
        if (column.unit.empty() && wanted.quantity == Quantity::angular_speed) {
            column.unit = "rpm";
        }
        const std::vector<double>& values =
            columns.emplace_back(table.values(column, wanted.quantity, problems));
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (values[row] * wanted.sign < 0) {
                problems.add(table.origin(row), fmt::format("{} has the wrong sign", wanted.names.front()),
                             wanted.sign < 0 ? "Give it as a negative number."
                                             : "Give it as a positive number.");
                break;
            }
            if (std::abs(values[row]) > 1e100) {
                problems.add(table.origin(row), fmt::format("{} is too large", wanted.names.front()),
                             "Write an ordinary number.");
                break;
            }
        }
    }
    problems.throw_if_any();
    // Rows that are closer than this leave no room for the hair between those of a step.
    if (const auto [least, most] = std::ranges::minmax(columns.front());
        most - least <= 1e-6 * (1 + std::abs(most))) {
        throw BadInput(table.header_origin(), "the file has only one " + layout.columns.front().names.front(),
                       "Give at least two rows that differ in it.");
    }
    return sorted(columns);
}

std::string summarise_vecto(const TextFile& file, VectoKind kind) {
    const Layout& layout = layouts()[static_cast<std::size_t>(kind)];
    const auto columns = read_vecto(file, kind);
    std::string text = fmt::format("VECTO {}, {} rows", layout.title, columns.front().size());
    for (std::size_t c = 0; c < columns.size(); ++c) {
        const Quantity quantity = layout.columns[c].quantity;
        const double unit = quantity == Quantity::angular_speed ? rpm : 1;
        const auto [least, most] = std::ranges::minmax(columns[c]);
        text += fmt::format("\n{} {:g} to {:g}{}", layout.columns[c].names.front(), least / unit, most / unit,
                            quantity == Quantity::angular_speed ? " rpm"
                            : quantity == Quantity::torque      ? " N·m"
                                                                : "");
    }
    return text;
}

} // namespace driveloop
