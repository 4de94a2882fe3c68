#include "config/reader/toml/node.h"

#include "config/reader/toml/size_check.h"
#include "io/text/strings.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <utility>

namespace driveloop {
namespace {

/// In one table. Keys are found by a linear search.
constexpr std::size_t most_keys = 4096;
/// In bytes. The names of all that a table holds begin with its key.
constexpr std::size_t longest_key = 256;

void convert_scalar(const toml::node& from, Node& node) {
    if (const auto* text = from.as_string()) {
        node.type = Node::Type::text;
        node.text = text->get();
    } else if (const auto* flag = from.as_boolean()) {
        node.type = Node::Type::flag;
        node.text = flag->get() ? "true" : "false";
    } else if (from.is_number()) {
        node.type = Node::Type::number;
        node.number = from.is_integer() ? static_cast<double>(from.as_integer()->get())
                                        : from.as_floating_point()->get();
        node.number += 0.0; // drops the sign of −0.0, which would be read back from a recording as 0
        node.text = fmt::format("{}", node.number);
    } else {
        throw BadInput(node.origin, "no setting takes a date or a time of day",
                       "Put it in quotes if it is text.");
    }
}

Node convert(const toml::node& from, const std::string& file, int depth) {
    Node node{.origin = {file, std::max(1, static_cast<int>(from.source().begin.line))}};
    if (depth > toml_nesting_limit) {
        refuse_toml_nesting(node.origin);
    }
    if (const auto* table = from.as_table()) {
        if (table->size() > most_keys) {
            throw BadInput(node.origin, fmt::format("this table has more than {} keys", most_keys),
                           "Check that it is the right file.");
        }
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [key, value] : *table) {
            entries.emplace_back(&key, &value);
        }
        std::ranges::sort(entries,
                          [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
        for (const auto& [key, value] : entries) {
            node.children.push_back(convert(*value, file, depth + 1));
            node.children.back().key = key->str();
            if (key->length() > longest_key) {
                throw BadInput(
                    node.children.back().origin,
                    fmt::format("the key {} is longer than {} bytes", in_quotes(key->str()), longest_key),
                    "Give it a shorter name.");
            }
        }
    } else if (const auto* list = from.as_array()) {
        node.type = Node::Type::list;
        node.children.reserve(list->size());
        for (const toml::node& item : *list) {
            node.children.push_back(convert(item, file, depth + 1));
        }
    } else {
        convert_scalar(from, node);
    }
    return node;
}

/// Advice for the slips that people make most.
std::string remedy_for(std::string_view line, std::string_view error) {
    const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    line = trimmed(line.substr(0, line.find('#')));
    if (error.find("redefine") != std::string_view::npos) {
        return "Give each key and table once. Repeated things each have a name, as [axle.1] and [axle.2].";
    }
    if (has("“") || has("”") || has("„") || has("‘") || has("’")) {
        return "Use straight quotes (\") in place of curly ones.";
    }
    if (has("\u00A0")) {
        return "The line holds a no-break space: type an ordinary one in its place.";
    }
    if (has("\\")) {
        return "Write a path with / in place of \\.";
    }
    const std::string_view key = trimmed(line.substr(0, line.find('=')));
    const std::string_view value = has("=") ? trimmed(line.substr(line.find('=') + 1)) : "";
    if (lower_case(value) == "true" || lower_case(value) == "false") {
        return fmt::format("Write {} = {}", key, lower_case(value));
    }
    if (!value.empty() && value.find_first_of("\"'[{") == std::string_view::npos) {
        return fmt::format("Words, units and decimal commas go in quotes: {} = {}", key, in_quotes(value));
    }
    return fmt::format(
        "Mend {} or the line before it. TOML reads key = value, with words and units in quotes and "
        "commas between the items of a list.",
        in_quotes(line));
}

} // namespace

Node parse_toml(const TextFile& file) {
    check_toml_size(file);
    try {
        return convert(toml::parse(file.text), file.name, 0);
    } catch (const toml::parse_error& error) {
        std::string_view rest = file.text;
        int line = 1;
        for (; std::cmp_less(line, error.source().begin.line) && rest.find('\n') != std::string_view::npos;
             ++line) {
            rest.remove_prefix(rest.find('\n') + 1);
        }
        throw BadInput({file.name, line}, fmt::format("this is not valid TOML ({})", error.description()),
                       remedy_for(rest.substr(0, rest.find('\n')), error.description()));
    }
}

} // namespace driveloop
