#include "config/reader/toml/override.h"

#include "config/reader/toml/loader.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace driveloop {
namespace {

Node scalar(std::string_view text, const Origin& origin) {
    Node node{.type = Node::Type::text, .origin = origin, .text = std::string(text)};
    std::from_chars(text.data(), text.data() + text.size(), node.number);
    if (text.size() >= 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'')) {
        node.text = text.substr(1, text.size() - 2);
    } else if (text == "true" || text == "false") {
        node.type = Node::Type::flag;
    } else if (std::isfinite(node.number) && fmt::format("{}", node.number) == text && text != "-0") {
        node.type = Node::Type::number; // other spellings stay text, which readers take as well
    }
    return node;
}

/// The pieces between the commas that are outside all brackets and quotes.
std::vector<std::string_view> list_items(std::string_view inside) {
    std::vector<std::string_view> items;
    int depth = 0;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at < inside.size(); ++at) {
        quoted = quoted != (inside[at] == '"');
        depth += quoted ? 0 : static_cast<int>(inside[at] == '[') - static_cast<int>(inside[at] == ']');
        if (inside[at] == ',' && depth == 0 && !quoted) {
            items.push_back(trimmed(inside.substr(start, at - start)));
            start = at + 1;
        }
    }
    if (const std::string_view last = trimmed(inside.substr(start)); !last.empty()) {
        items.push_back(last);
    }
    return items;
}

Node parse_value(std::string_view text, const Origin& origin, int depth) {
    if (!text.starts_with('[')) {
        return scalar(text, origin);
    }
    if (!text.ends_with(']') || depth > toml_nesting_limit) {
        throw BadInput(origin, "the brackets of " + in_quotes(text) + " do not make a list",
                       "Write a list as [1 m, 2 m], and quote the whole setting for the shell.");
    }
    Node list{.type = Node::Type::list, .origin = origin};
    for (const std::string_view item : list_items(text.substr(1, text.size() - 2))) {
        list.children.push_back(parse_value(item, origin, depth + 1));
    }
    return list;
}

} // namespace

Override parse_override(const std::string& setting) {
    const std::string text = decode_text("--set", setting).text;
    const std::size_t equals = text.find('=');
    std::vector<std::string> parts = split(text.substr(0, equals), '.');
    if (equals == std::string::npos || std::ranges::count(parts, "") > 0 ||
        parts.size() > toml_nesting_limit) {
        throw BadInput({"--set"}, in_quotes(text) + " is not KEY=VALUE",
                       R"(Write, for example, --set "start.speed=80 km/h".)");
    }
    Node value = parse_value(trimmed(std::string_view(text).substr(equals + 1)), {"--set"}, 0);
    value.key = parts.back();
    parts.pop_back();
    return {std::move(parts), std::move(value)};
}

void apply_override(Node& root, Override change) {
    const Origin origin = change.value.origin;
    Node* table = &root;
    for (const std::string& key : change.tables) {
        Node* next = table->find(key);
        if (next != nullptr && !next->is(Node::Type::table)) {
            throw BadInput(origin,
                           fmt::format("{}.{}: {} is {}, which has no keys", joined(change.tables, "."),
                                       change.value.key, key, next->shown()),
                           fmt::format("Set the whole of {} at once.", key));
        }
        table = next != nullptr ? next : &table->put({.key = key, .origin = origin});
    }
    if (change.value.key == "remove") {
        remove_keys(*table, change.value);
    } else {
        table->put(std::move(change.value));
    }
}

} // namespace driveloop
