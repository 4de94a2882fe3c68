#include "config/reader/section.h"

#include "config/reader/toml/content.h"
#include "config/reader/toml/named_files.h"
#include "io/files/source_files.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

using Place = Section::Place;

std::string name_of(const Place& place, std::string_view key) {
    return place.prefix + std::string(key);
}

Node* look_up(const Place& place, std::string_view key) {
    note_form(place, key, "");
    place.content->asked.insert(name_of(place, key));
    return place.table == nullptr ? nullptr : place.table->find(key);
}

void report_missing(const Place& place, std::string_view key, std::string_view example) {
    const std::string name = name_of(place, key);
    if (!place.refused && place.content->missing.emplace(name, place.content->problems.count()).second) {
        place.content->problems.add(place.origin, name + " is missing",
                                    fmt::format("Add {} = {}", key, example));
    } else {
        // Counted all the same, since readers watch the count to know that they hold a stand-in.
        place.content->problems.add({}, "", "");
    }
}

/// Reads a required key with `convert`, which throws BadInput. Any problem is noted and gives the stand-in.
template <typename T, typename Convert>
T read(const Place& place, std::string_view key, std::string_view example, T stand_in, Convert convert) {
    Node* node = look_up(place, key);
    if (node == nullptr) {
        report_missing(place, key, example);
        return stand_in;
    }
    node->mark_all_read();
    try {
        return convert(*node);
    } catch (const BadInput& error) {
        place.content->problems.add(error, name_of(place, key));
        return stand_in;
    }
}

/// In range and, where it can be, not zero, so that a reader may divide by it.
double stand_in_for(Range range) {
    const double value = std::min(std::max(1.0, range.low), range.high);
    return range.excludes_low && value == range.low ? std::min(value + 1, range.high) : value;
}

std::string example_of(Quantity quantity) {
    return quantity == Quantity::number ? "NUMBER" : fmt::format("\"NUMBER {}\"", si_unit(quantity));
}

std::string read_text(const Node& node) {
    if (!node.is_scalar()) {
        throw BadInput(node.origin, "this is " + node.shown() + ", but text is needed",
                       "Write it in quotes.");
    }
    return node.text;
}

std::vector<const Node*> items_of(const Node& node) {
    if (!node.is(Node::Type::list)) {
        return {&node};
    }
    std::vector<const Node*> items;
    items.reserve(node.children.size());
    for (const Node& item : node.children) {
        items.push_back(&item);
    }
    return items;
}

TextFile read_file(Node& node, DocumentContent& content) {
    if (node.is_carried_file()) {
        return {node.children[0].text, node.children[1].text};
    }
    if (!node.is(Node::Type::text)) {
        throw BadInput(node.origin, node.shown() + " is not the name of a file", "Write a path, in quotes.");
    }
    const std::string path = node.as_path();
    try {
        if (!node.carried) {
            std::string text = read_text_file(path, carried_size_limit).text;
            content.note_file_size(node, text.size());
            check_total_size(path, content.total_file_size);
            node.carried = std::move(text);
            content.files.push_back(path);
        }
        return {path, *node.carried};
    } catch (const BadInput& error) {
        const Problem& problem = error.problems().front();
        throw BadInput(node.origin, path + " " + problem.cause, problem.remedy);
    }
}

} // namespace

double read_quantity(const Node& node, Quantity quantity, Range range, std::optional<Unit> unit) {
    if (node.is(Node::Type::text)) {
        return within(range, parse_quantity(node.text, quantity, node.origin, unit), quantity, node.origin);
    }
    if (!node.is(Node::Type::number)) {
        throw BadInput(node.origin, "this is " + node.shown() + ", but one number is needed",
                       "Write " + example_of(quantity) + ".");
    }
    const double value = (unit ? *unit : bare_unit(node.number, quantity, node.origin)).to_si(node.number);
    return within(range, value, quantity, node.origin);
}

bool Section::has(std::string_view key) const {
    return look_up(*place_, key) != nullptr;
}

bool Section::has_table(std::string_view key) const {
    const Node* node = look_up(*place_, key);
    return node != nullptr && node->is_section();
}

double Section::value(std::string_view key, Quantity quantity, Range range) const {
    note_form(*place_, key, form_of(quantity));
    return read(*place_, key, example_of(quantity), stand_in_for(range),
                [&](const Node& node) { return read_quantity(node, quantity, range); });
}

double Section::value_or(std::string_view key, double fallback, Quantity quantity, Range range) const {
    note_form(*place_, key, form_of(quantity));
    return !has(key) ? fallback : read(*place_, key, "", fallback, [&](const Node& node) {
        return read_quantity(node, quantity, range);
    });
}

int Section::whole(std::string_view key, Range range) const {
    note_form(*place_, key, "whole");
    range.low = std::max<double>(range.low, std::numeric_limits<int>::min());
    range.high = std::min<double>(range.high, std::numeric_limits<int>::max());
    return read(*place_, key, "NUMBER", static_cast<int>(stand_in_for(range)), [&](const Node& node) {
        const double value = read_quantity(node, Quantity::number, range);
        if (value != std::floor(value)) {
            throw BadInput(node.origin, node.shown() + " is not a whole number", "Leave out the fraction.");
        }
        return static_cast<int>(value);
    });
}

int Section::whole_or(std::string_view key, int fallback, Range range) const {
    note_form(*place_, key, "whole");
    return has(key) ? whole(key, range) : fallback;
}

bool Section::flag_or(std::string_view key, bool fallback) const {
    note_form(*place_, key, "switch");
    return !has(key) ? fallback : read(*place_, key, "", fallback, [](const Node& node) {
        const std::string word = lower_case(node.text);
        const bool on = word == "true" || word == "on" || word == "yes" || word == "1";
        if (!on && word != "false" && word != "off" && word != "no" && word != "0") {
            throw BadInput(node.origin, node.shown() + " is neither true nor false", "Write true or false.");
        }
        return on;
    });
}

std::string Section::text(std::string_view key) const {
    note_form(*place_, key, "text");
    return read(*place_, key, "\"TEXT\"", std::string(), read_text);
}

std::string Section::text_or(std::string_view key, std::string_view fallback) const {
    note_form(*place_, key, "text");
    return has(key) ? read(*place_, key, "", std::string(fallback), read_text) : std::string(fallback);
}

std::size_t Section::choice(std::string_view key, const std::vector<std::string>& words,
                            std::optional<std::size_t> fallback) const {
    note_form(*place_, key, "one of " + joined(words));
    if (fallback && !has(key)) {
        return *fallback;
    }
    const std::string choices = '"' + joined(words, "\" or \"") + '"';
    return read(*place_, key, choices, fallback.value_or(0), [&](const Node& node) {
        const auto found = std::ranges::find(words, lower_case(trimmed(node.text)), lower_case);
        if (found == words.end()) {
            throw BadInput(node.origin, node.shown() + " is not one of the choices",
                           "Write " + choices + ".");
        }
        return static_cast<std::size_t>(found - words.begin());
    });
}

std::vector<double> Section::values(std::string_view key, Quantity quantity, Range range,
                                    std::size_t count) const {
    note_form(*place_, key, "list of " + form_of(quantity));
    const std::string example = "[" + example_of(quantity) + ", ...]";
    const std::vector<double> stand_in(std::max<std::size_t>(count, 1), stand_in_for(range));
    return read(*place_, key, example, stand_in, [&](const Node& node) {
        if (node.text.find(',') != std::string::npos) {
            throw BadInput(node.origin, node.shown() + " may be one value or several",
                           "Write a list in brackets: " + example);
        }
        std::vector<double> values;
        for (const Node* item : items_of(node)) {
            values.push_back(read_quantity(*item, quantity, range));
        }
        if (count > 0 && values.size() != count) {
            throw BadInput(node.origin,
                           fmt::format("{} values are needed, but the list has {}", count, values.size()),
                           "Write " + example + ", with decimal points.");
        }
        return values;
    });
}

std::vector<std::vector<double>> Section::rows(std::string_view key, Quantity quantity, Range range,
                                               Range count, Range width) const {
    note_form(*place_, key, "rows of " + form_of(quantity));
    using Rows = std::vector<std::vector<double>>;
    const auto fits = [](std::size_t size, Range sizes) {
        return static_cast<double>(size) >= sizes.low && static_cast<double>(size) <= sizes.high;
    };
    return read(*place_, key, "[[...], [...]]", Rows(), [&](const Node& node) {
        if (!node.is(Node::Type::list) || !fits(node.children.size(), count)) {
            throw BadInput(node.origin,
                           fmt::format("this is not a list of {} to {} rows", count.low, count.high),
                           "Write [[...], [...]], with each row in brackets of its own.");
        }
        Rows rows;
        for (const Node& row : node.children) {
            std::vector<double>& values = rows.emplace_back();
            for (const Node* item : items_of(row)) {
                values.push_back(read_quantity(*item, quantity, range));
            }
            if (!fits(values.size(), width) || values.size() != rows.front().size()) {
                throw BadInput(row.origin, fmt::format("row {} has {} values", rows.size(), values.size()),
                               width.low == width.high
                                   ? fmt::format("Give every row {} values.", width.low)
                                   : fmt::format("Give all rows the same number of values, from {} to {}.",
                                                 width.low, width.high));
            }
        }
        return rows;
    });
}

std::vector<std::string> Section::texts(std::string_view key) const {
    note_form(*place_, key, "list of text");
    using Texts = std::vector<std::string>;
    return !has(key) ? Texts() : read(*place_, key, "", Texts(), [](const Node& node) {
        Texts texts;
        for (const Node* item : items_of(node)) {
            texts.push_back(read_text(*item));
        }
        return texts;
    });
}

Columns Section::table(std::string_view key, const std::vector<Column>& columns) const {
    note_form(*place_, key, form_of(columns));
    const std::string example = R"([[...], [...]] or "FILE.csv")";
    return read(*place_, key, example, Columns(columns.size()), [&](Node& node) {
        if (node.is(Node::Type::list)) {
            return read_inline_table(node, columns);
        }
        if (!node.is(Node::Type::text) && !node.is_carried_file()) {
            throw BadInput(node.origin, "this is neither a list of rows nor the name of a CSV file",
                           "Write " + example + ".");
        }
        return read_csv_table(read_file(node, *place_->content), columns);
    });
}

std::optional<TextFile> Section::file(std::string_view key) const {
    note_form(*place_, key, "file");
    return read(*place_, key, "\"FILE\"", std::optional<TextFile>(),
                [&](Node& node) { return read_file(node, *place_->content); });
}

std::optional<TextFile> Section::file_or(std::string_view key, const std::string& fallback) const {
    if (!has(key) && place_->table != nullptr) {
        place_->table->put(
            {.type = Node::Type::text, .key = std::string(key), .origin = place_->origin, .text = fallback});
    }
    return file(key);
}

void Section::files(std::string_view key, const std::function<void(SourceFiles&)>& use) const {
    note_form(*place_, key, "file");
    read(*place_, key, "\"FILE\"", false, [&](Node& node) {
        const bool carried = node.is_carried_file();
        if (!carried && !node.is(Node::Type::text)) {
            throw BadInput(node.origin, node.shown() + " is not the name of a file",
                           "Write a path, in quotes.");
        }
        SourceFiles files = carried ? SourceFiles::from_manifest(node.children[0].text, node.children[1].text)
                                    : SourceFiles(node.as_path());
        if (!carried && !files.exists(files.path())) {
            throw BadInput(node.origin, "there is no file " + files.path(), "Check the path.");
        }
        place_->content->note_file_size(node, 0);
        files.share_limit_with(place_->content->total_file_size);
        try {
            use(files);
        } catch (const BadInput& error) {
            place_->content->problems.add(error); // it names the file that is wrong, and needs no key
        }
        place_->content->note_file_size(node, files.size());
        if (!carried) {
            node.carried = files.manifest();
        }
        std::ranges::copy(files.opened(), std::back_inserter(place_->content->files));
        return true;
    });
}

std::string Section::path(std::string_view key) const {
    note_form(*place_, key, "file");
    return read(*place_, key, "\"FILE\"", std::string(),
                [](const Node& node) { return read_text(node).empty() ? "" : node.as_path(); });
}

Section Section::section(std::string_view key) const {
    note_form(*place_, key, "table");
    const std::string name = name_of(*place_, key);
    Place inner{place_->content, look_up(*place_, key), name + ".", origin(key), place_->refused};
    if (inner.table != nullptr && !inner.table->is(Node::Type::table)) {
        const Node& node = *inner.table;
        if (!node.children.empty() && node.children.front().is(Node::Type::table)) {
            refuse(key, fmt::format("[[{}]] makes a list of tables, but tables here have names", key),
                   fmt::format(
                       "Write [{0}] with single brackets, and for repeated things a number or name each: "
                       "[{0}.1], [{0}.2].",
                       key));
        } else {
            refuse(key, fmt::format("{} is {}, but it must be a table", name, node.shown()),
                   fmt::format("Set the keys inside it, as {}.KEY = VALUE.", name));
        }
        inner.table = nullptr;
        inner.refused = true;
    } else if (inner.table != nullptr) {
        inner.table->read = true;
    }
    return Section(std::make_shared<Place>(std::move(inner)));
}

std::vector<std::string> Section::keys() const {
    std::vector<std::string> keys;
    if (place_->table == nullptr) {
        return keys;
    }
    for (const bool tables : {false, true}) {
        for (const Node& child : place_->table->children) {
            if (child.is_section() == tables) {
                keys.push_back(child.key);
            }
        }
    }
    return keys;
}

Origin Section::origin(std::string_view key) const {
    const Node* node = place_->table == nullptr ? nullptr : place_->table->find(key);
    return node == nullptr ? place_->origin : node->origin;
}

void Section::refuse(std::string_view key, std::string cause, std::string remedy) const {
    refuse(key, BadInput(origin(key), std::move(cause), std::move(remedy)));
}

void Section::refuse(std::string_view key, const BadInput& error) const {
    // A key that is refused before it is read is not unknown as well.
    if (Node* node = place_->table == nullptr ? nullptr : place_->table->find(key);
        node != nullptr && !node->read) {
        node->mark_all_read();
    }
    place_->content->problems.add(error);
}

std::size_t Section::problem_count() const {
    return place_->content->problems.count();
}

} // namespace driveloop
