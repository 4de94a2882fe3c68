#include "config/reader/toml/node.h"

#include "io/text/strings.h"

#include <algorithm>
#include <filesystem>

namespace driveloop {

bool Node::is_carried_file() const noexcept {
    return is(Type::table) && children.size() == 2 && children[0].key == "file" &&
           children[1].key == "text" && children[0].is(Type::text) && children[1].is(Type::text);
}

Node* Node::find(std::string_view name) noexcept {
    const auto found = std::ranges::find(children, name, &Node::key);
    return is(Type::table) && found != children.end() ? &*found : nullptr;
}

Node& Node::put(Node child) {
    if (Node* old = find(child.key)) {
        return *old = std::move(child);
    }
    return children.emplace_back(std::move(child));
}

std::optional<Node> Node::take(std::string_view name) {
    Node* found = find(name);
    if (found == nullptr) {
        return std::nullopt;
    }
    Node child = std::move(*found);
    children.erase(children.begin() + (found - children.data()));
    return child;
}

void Node::mark_all_read() noexcept {
    read = true;
    for (Node& child : children) {
        child.mark_all_read();
    }
}

std::string Node::as_path() const {
    const std::filesystem::path folder =
        origin.line > 0 ? std::filesystem::path(origin.file).parent_path() : "";
    return (folder / replaced(text, "\\", "/")).string();
}

std::string Node::shown() const {
    if (!is_scalar()) {
        return is(Type::table) ? "a table" : "a list";
    }
    return is(Type::text) ? in_quotes(text) : text;
}

} // namespace driveloop
