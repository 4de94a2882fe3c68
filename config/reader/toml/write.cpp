#include "config/reader/toml/node.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace driveloop {
namespace {

std::string toml_string(std::string_view text) {
    std::string written = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') {
            written += {'\\', c};
        } else if (c == '\n') {
            written += "\\n";
        } else if (std::iscntrl(static_cast<unsigned char>(c)) != 0) {
            written += fmt::format("\\u{:04X}", static_cast<int>(c));
        } else {
            written += c;
        }
    }
    return written + '"';
}

std::string toml_key(const std::string& key) {
    const auto bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
    return !key.empty() && std::ranges::all_of(key, bare) ? key : toml_string(key);
}

std::string toml_value(const Node& node) {
    if (node.carried) {
        return fmt::format("{{ file = {}, text = {} }}", toml_string(node.text), toml_string(*node.carried));
    }
    if (node.is_scalar()) {
        return node.is(Node::Type::text) ? toml_string(node.text) : node.text;
    }
    const bool list = node.is(Node::Type::list);
    std::vector<std::string> items;
    items.reserve(node.children.size());
    for (const Node& child : node.children) {
        items.push_back((list ? "" : toml_key(child.key) + " = ") + toml_value(child));
    }
    return list ? "[" + joined(items) + "]" : "{ " + joined(items) + " }";
}

void write_table(const Node& table, const std::string& prefix, std::string& text) {
    for (const Node& child : table.children) {
        if (!child.is_section()) {
            text += fmt::format("{} = {}\n", toml_key(child.key), toml_value(child));
        }
    }
    for (const Node& child : table.children) {
        if (child.is_section()) {
            const std::string name = prefix + toml_key(child.key);
            text += fmt::format("\n[{}]\n", name);
            write_table(child, name + ".", text);
        }
    }
}

} // namespace

std::string write_toml(const Node& root) {
    std::string text;
    write_table(root, "", text);
    return text;
}

} // namespace driveloop
