#include "config/reader/toml/loader.h"

#include "config/reader/kind_of_file.h"
#include "config/reader/toml/size_check.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>

namespace driveloop {
namespace {

constexpr int format_version = 1;
constexpr std::size_t most_files = 256;
constexpr std::size_t most_bytes = 16 * mebibyte; // in all the files that are loaded together

std::size_t values_in(const Node& node) {
    std::size_t count = 1;
    for (const Node& child : node.children) {
        count += values_in(child);
    }
    return count;
}

void check_version(const Node& version) {
    if (version.text == std::to_string(format_version)) {
        return;
    }
    const bool newer = version.is(Node::Type::number) && version.number > format_version;
    throw BadInput(version.origin,
                   fmt::format("version is {}, but this program reads version {} of the file format",
                               version.shown(), format_version),
                   newer ? "Use a newer Driveloop. Notes on your own revisions go in description."
                         : fmt::format("Write version = {}.", format_version));
}

/// Checks the keys that any file may have, which no reader then needs to ask for.
FileKind check_heading(Node& table, std::optional<FileKind> wanted) {
    const std::optional<FileKind> declared = declared_kind(table);
    if (declared && wanted && declared != wanted) {
        throw BadInput(table.find("kind")->origin,
                       fmt::format("this is a {} file, but a {} is needed here", to_string(*declared),
                                   to_string(*wanted)),
                       fmt::format("Give a {} file, or correct its kind.", to_string(*wanted)));
    }
    if (const Node* version = table.find("version")) {
        check_version(*version);
    }
    for (const char* key : {"kind", "version", "description"}) {
        if (Node* node = table.find(key)) {
            node->read = true;
        }
    }
    return wanted.value_or(declared.value_or(FileKind::scenario));
}

void merge(Node& base, Node changes) {
    base.origin = changes.origin;
    for (Node& change : changes.children) {
        Node* old = base.find(change.key);
        if (old != nullptr && old->is_section() && change.is_section() && !change.whole) {
            merge(*old, std::move(change));
        } else {
            base.put(std::move(change));
        }
    }
}

/// The ground that a bare terrain file stands for.
Node ground_of_file(const std::string& path) {
    Node ground{.origin = {path}};
    ground.put({.key = "base", .origin = {path}})
        .put({.type = Node::Type::text, .key = "file", .origin = {path}, .text = path});
    return ground;
}

void remove_key(Node& table, const Node& name) {
    const std::vector<std::string> parts = split(name.text, '.');
    Node* parent = &table;
    for (const std::string& part : parts) {
        if (parent->find(part) == nullptr) {
            std::vector<std::string> keys(parent->children.size());
            std::ranges::transform(parent->children, keys.begin(), &Node::key);
            const auto guess = nearest_name(part, keys);
            throw BadInput(name.origin, fmt::format("remove: there is no {} to remove", name.shown()),
                           guess ? fmt::format("Did you mean {} in place of {}?", *guess, part)
                                 : "Name an inherited key or table. There are: " + joined(keys) + ".");
        }
        if (&part == &parts.back()) {
            parent->take(part);
        } else {
            parent = parent->find(part);
        }
    }
}

} // namespace

std::optional<FileKind> declared_kind(Node& table) {
    const Node* declared = table.find("kind");
    if (declared == nullptr) {
        return std::nullopt;
    }
    std::vector<std::string> words;
    for (const FileKind kind : file_kinds) {
        words.push_back(to_string(kind));
        if (lower_case(trimmed(declared->text)) == words.back()) {
            return kind;
        }
    }
    throw BadInput(declared->origin, "kind: " + declared->shown() + " is not a kind of file",
                   "Write one of: " + joined(words) + ".");
}

std::vector<Node*> further_vehicles(Node& scenario) {
    std::vector<Node*> vehicles;
    for (const char* key : {"other", "animation"}) {
        Node* tables = scenario.find(key);
        for (Node& owner : tables == nullptr ? std::span<Node>() : tables->children) {
            if (Node* vehicle = owner.find("vehicle")) {
                vehicles.push_back(vehicle);
            }
        }
    }
    return vehicles;
}

void remove_keys(Node& table, const Node& names) {
    if (!names.is(Node::Type::list)) {
        remove_key(table, names);
        return;
    }
    for (const Node& name : names.children) {
        remove_key(table, name);
    }
}

Node Loader::load(const std::string& path, std::optional<FileKind> kind) {
    files_.push_back(path);
    open_.push_back(path);
    const TextFile file = read_text_file(path, toml_size_limit);
    bytes_ += file.text.size();
    if (bytes_ > most_bytes) {
        throw BadInput(
            {path}, fmt::format("takes the settings over the limit of {} MiB in all", most_bytes / mebibyte),
            "Name large files fewer times. One that is named twice counts twice.");
    }
    Node table = parse_toml(file);
    values_ += values_in(table);
    check_value_count(values_, {path});
    if (table.children.empty()) {
        throw BadInput({path}, "the file holds no settings", "`driveloop new` writes a file to start from.");
    }
    table = resolve(std::move(table), kind);
    open_.pop_back();
    return table;
}

Node Loader::load_named(const Node& name, FileKind kind) {
    if (!name.is(Node::Type::text)) {
        throw BadInput(name.origin,
                       fmt::format("{}: {} does not name a {}", name.key, name.shown(), to_string(kind)),
                       "Give one shipped name or path, in quotes.");
    }
    const std::string path = locate(kind, name.text, name.as_path(), name.origin);
    const auto same = [&](const std::string& other) {
        std::error_code ignored;
        return std::filesystem::equivalent(path, other, ignored);
    };
    if (std::ranges::any_of(open_, same)) {
        throw BadInput(name.origin,
                       "these files extend each other in a circle: " + joined(open_, " → ") + " → " + path,
                       "Remove one extends. A shipped file is named without .toml.");
    }
    if (open_.size() >= most_files) {
        throw BadInput(name.origin, fmt::format("more than {} files extend one another", most_files),
                       "Merge some of them.");
    }
    Node table = kind == FileKind::ground && is_terrain_file(path) ? ground_of_file(path) : load(path, kind);
    table.key = to_string(kind);
    table.whole = true;
    return table;
}

Node Loader::resolve(Node table, std::optional<FileKind> kind) {
    const FileKind settled = check_heading(table, kind);
    if (settled == FileKind::scenario || settled == FileKind::comparison) {
        resolve_parts(table);
    }
    const std::optional<Node> parent = table.take("extends");
    const std::optional<Node> removals = table.take("remove");
    if (!parent) {
        if (removals) {
            throw BadInput(removals->origin, "remove has nothing to act on, because nothing is extended",
                           "Add extends beside it, or delete it.");
        }
        return table;
    }
    Node base = load_named(*parent, settled);
    base.key = table.key;
    base.take("description");
    if (removals) {
        remove_keys(base, *removals);
    }
    merge(base, std::move(table));
    return base;
}

void Loader::resolve_parts(Node& scenario) {
    for (const FileKind kind : scenario_parts) {
        if (Node* part = scenario.find(to_string(kind))) {
            *part = part->is(Node::Type::table) ? resolve(std::move(*part), kind) : load_named(*part, kind);
        }
    }
    for (Node* part : further_vehicles(scenario)) {
        *part = part->is(Node::Type::table) ? resolve(std::move(*part), FileKind::vehicle)
                                            : load_named(*part, FileKind::vehicle);
    }
}

} // namespace driveloop
