#include "config/reader/toml/content.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace driveloop {
namespace {

constexpr std::size_t most_unknown_keys = 100;

struct Unread {
    const Node* node;
    std::string prefix;
};

void gather_unread(const Node& table, const std::string& prefix, std::vector<Unread>& unread) {
    for (const Node& child : table.children) {
        if (!child.read && unread.size() < most_unknown_keys) {
            unread.push_back({&child, prefix});
        } else if (child.read && child.is_section()) {
            gather_unread(child, prefix + child.key + ".", unread);
        }
    }
}

/// The keys that readers asked of one table.
std::vector<std::string> keys_under(const std::set<std::string>& asked, const std::string& prefix) {
    std::vector<std::string> keys;
    for (auto name = asked.lower_bound(prefix); name != asked.end() && name->starts_with(prefix); ++name) {
        if (name->find('.', prefix.size()) == std::string::npos) {
            keys.push_back(name->substr(prefix.size()));
        }
    }
    return keys;
}

/// The key as the user typed it: all of a --set, though it is its first table that is unknown.
std::string typed_key(const Node& node) {
    const bool more = node.origin.line == 0 && node.is(Node::Type::table) && !node.children.empty();
    return more ? node.key + "." + typed_key(node.children.front()) : node.key;
}

/// The shortest known name that begins with `under` and ends as `key` does.
std::optional<std::string> same_key_elsewhere(const std::set<std::string>& asked, const std::string& key,
                                              const std::string& under = "") {
    std::optional<std::string> best;
    for (const std::string& name : asked) {
        if (name.starts_with(under) && ("." + name).ends_with("." + key) &&
            (!best || name.size() < best->size())) {
            best = name;
        }
    }
    return best;
}

std::optional<std::string> likely_meaning(const std::set<std::string>& asked, const Unread& unread) {
    const std::string typed = typed_key(*unread.node);
    const std::string rest = typed.substr(unread.node->key.size());
    const auto sibling = nearest_name(unread.node->key, keys_under(asked, unread.prefix));
    auto elsewhere = same_key_elsewhere(asked, typed, unread.prefix);
    if (elsewhere) {
        return elsewhere;
    }
    if (sibling && (rest.empty() || asked.contains(unread.prefix + *sibling + rest))) {
        return unread.prefix + *sibling + rest;
    }
    elsewhere = same_key_elsewhere(asked, typed);
    if (elsewhere || unread.node->origin.line > 0) {
        return elsewhere;
    }
    // Both a prefix left out and a slip.
    if (const auto table = same_key_elsewhere(asked, unread.node->key)) {
        return nearest_name(*table + rest, {asked.begin(), asked.end()});
    }
    return sibling ? std::optional(unread.prefix + *sibling + rest) : std::nullopt;
}

std::string remedy_for(const DocumentContent& content, const Unread& unread,
                       const std::optional<std::string>& meant) {
    static const std::vector<std::string> heading{"extends", "remove", "kind", "version", "description"};
    if (std::ranges::count(heading, unread.node->key) > 0) {
        return "It belongs at the top of a file, above the first [table].";
    }
    if (meant) {
        return "Did you mean " + *meant + "?";
    }
    if (const auto word = nearest_name(unread.node->key, heading)) {
        return "Did you mean " + *word + "?";
    }
    const std::vector<std::string> keys = keys_under(content.asked, unread.prefix);
    return keys.empty() ? "Remove it." : "Remove it, or use one of: " + joined(keys) + ".";
}

} // namespace

std::vector<Problem> all_problems(const DocumentContent& content) {
    std::vector<Unread> unread;
    gather_unread(content.root, "", unread);
    std::vector<Problem> problems = content.problems.list();
    for (const Unread& each : unread) {
        const std::string name = each.prefix + typed_key(*each.node);
        if (content.asked.contains(each.prefix + each.node->key)) {
            problems.push_back({each.node->origin, name + " has no effect beside the other settings",
                                "Remove it. If it is inherited, list it in remove = [...]."});
            continue;
        }
        const std::optional<std::string> meant = likely_meaning(content.asked, each);
        problems.push_back(
            {each.node->origin, "unknown key " + in_quotes(name), remedy_for(content, each, meant)});
        // A misspelt key is one mistake, though it also leaves the right one missing.
        for (const auto& [missing, index] : content.missing) {
            if (meant && (missing + ".").starts_with(*meant + ".")) {
                problems[index].cause.clear();
            }
        }
    }
    std::set<std::string> seen;
    std::erase_if(problems,
                  [&](const Problem& p) { return p.cause.empty() || !seen.insert(to_string(p)).second; });
    std::ranges::stable_sort(problems, {},
                             [](const Problem& p) { return std::tie(p.origin.file, p.origin.line); });
    return problems;
}

} // namespace driveloop
