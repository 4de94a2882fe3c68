#include "config/reader/toml/content.h"

#include "io/text/csv_table.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <span>

namespace driveloop {
namespace {

constexpr std::size_t most_problems = 10;

std::string column_names(const std::vector<Column>& columns) {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const Column& column : columns) {
        names.emplace_back(column.name);
    }
    return joined(names);
}

void check_rows(const Columns& values, const Column& first, const Origin& table,
                const std::function<Origin(std::size_t)>& origin_of_row) {
    const std::vector<double>& keys = values.front();
    if (keys.size() < 2) {
        throw BadInput(table, "a table needs at least two rows",
                       "Add a row; for a constant, repeat the value.");
    }
    const auto before = std::ranges::adjacent_find(keys, std::greater_equal());
    if (before != keys.end()) {
        throw BadInput(origin_of_row(static_cast<std::size_t>(before - keys.begin()) + 1),
                       fmt::format("the table is not sorted: {} {} follows {}", first.name,
                                   show_quantity(before[1], first.quantity),
                                   show_quantity(*before, first.quantity)),
                       fmt::format("Sort the rows by rising {}, and give each value once.", first.name));
    }
}

bool is_unit_row(const Node& row) {
    return std::ranges::all_of(row.children, [](const Node& cell) {
        return cell.is(Node::Type::text) && (!split_number(cell.text) || cell.text.starts_with("1/"));
    });
}

void check_shape(const Node& list, const std::vector<Column>& columns) {
    for (const Node& row : list.children) {
        if (!row.is(Node::Type::list) || row.children.size() != columns.size()) {
            throw BadInput(row.origin, fmt::format("each row must be a list of {} values", columns.size()),
                           fmt::format("Write the rows as [[{0}], [{0}], ...], with decimal points.",
                                       column_names(columns)));
        }
    }
}

std::vector<double> inline_column(std::span<const Node> rows, const Node* units, std::size_t index,
                                  const Column& column) {
    std::optional<Unit> unit;
    if (units != nullptr && !units->children[index].text.empty()) {
        unit = parse_unit(units->children[index].text, column.quantity, units->origin);
    }
    Problems problems;
    std::vector<double> values;
    for (const Node& row : rows) {
        try {
            values.push_back(read_quantity(row.children[index], column.quantity, column.range, unit));
        } catch (const BadInput& error) {
            problems.add(error);
        }
        if (problems.count() == most_problems) {
            break;
        }
    }
    problems.throw_if_any();
    return values;
}

/// The column of that name, or else the only one whose name contains it, as "engine speed" does "speed".
std::optional<CsvColumn> column_named(const CsvTable& table, std::string_view name) {
    if (auto exact = table.find({std::string(name)})) {
        return exact;
    }
    std::vector<CsvColumn> found = table.columns();
    std::erase_if(found, [&](const CsvColumn& c) {
        return name_key(c.name).find(name_key(name)) == std::string::npos;
    });
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

/// By name if all are found. Otherwise in order, provided that neither the count nor a name speaks against
/// it.
std::vector<CsvColumn> match_columns(const CsvTable& table, const std::vector<Column>& columns) {
    std::vector<CsvColumn> named;
    std::set<std::size_t> taken;
    bool in_order = table.columns().size() == columns.size();
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (const auto found = column_named(table, columns[i].name)) {
            named.push_back(*found);
            taken.insert(found->index);
            in_order = in_order && found->index == table.columns()[i].index;
        }
    }
    if (taken.size() == columns.size()) {
        return named;
    }
    if (in_order) {
        return table.columns();
    }
    throw BadInput(table.header_origin(),
                   "it is not clear which of the columns " + table.headings() + " to read",
                   "Name them " + column_names(columns) + ", or keep only those, in that order.");
}

} // namespace

Columns read_inline_table(const Node& list, const std::vector<Column>& columns) {
    check_shape(list, columns);
    const Node* units =
        !list.children.empty() && is_unit_row(list.children.front()) ? list.children.data() : nullptr;
    const auto rows = std::span(list.children).subspan(units == nullptr ? 0 : 1);
    Problems problems;
    Columns values;
    for (const Column& column : columns) {
        try {
            values.push_back(
                inline_column(rows, units, static_cast<std::size_t>(&column - columns.data()), column));
        } catch (const BadInput& error) {
            problems.add(error, column.name);
        }
    }
    problems.throw_if_any();
    check_rows(values, columns.front(), list.origin, [&](std::size_t row) { return rows[row].origin; });
    return values;
}

Columns read_csv_table(const TextFile& file, const std::vector<Column>& columns) {
    const CsvTable table(file);
    const std::vector<CsvColumn> matched = match_columns(table, columns);
    Problems problems;
    Columns values;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        values.push_back(table.values(matched[i], columns[i].quantity, problems));
        try {
            for (std::size_t row = 0; row < values[i].size(); ++row) {
                double& value = values[i][row];
                value = within(columns[i].range, value, columns[i].quantity, table.origin(row));
            }
        } catch (const BadInput& error) {
            problems.add(error, columns[i].name);
        }
    }
    problems.throw_if_any();
    check_rows(values, columns.front(), table.header_origin(),
               [&](std::size_t row) { return table.origin(row); });
    return values;
}

} // namespace driveloop
