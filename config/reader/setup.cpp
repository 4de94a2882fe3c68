#include "config/reader/setup.h"

#include "config/reader/toml/content.h"
#include "config/reader/toml/loader.h"
#include "config/reader/toml/named_files.h"
#include "config/reader/toml/override.h"

#include <algorithm>

namespace driveloop {
namespace {

Node flag_value(const std::string& flag, const std::string& text) {
    return {.type = Node::Type::text, .origin = {flag}, .text = text};
}

/// Runs one step of loading. Its problems are kept, so that those of several files come out together.
template <typename Step>
void attempt(Problems& problems, Step step) {
    try {
        step();
    } catch (const BadInput& error) {
        problems.add(error);
    }
}

void choose_part(DocumentContent& content, FileKind kind, const std::string& asked,
                 const std::string& fallback) {
    const std::string key = to_string(kind);
    const std::string name = asked.empty() && content.root.find(key) == nullptr ? fallback : asked;
    if (!name.empty()) {
        content.root.put({.type = Node::Type::text, .key = key, .origin = {"--" + key}, .text = name});
    }
}

/// Loads each part that is still only a name.
void load_parts(DocumentContent& content) {
    const auto load = [&](Node* part, FileKind kind) {
        if (part != nullptr && !part->is(Node::Type::table)) {
            Loader loader;
            attempt(content.problems, [&] { *part = loader.load_named(*part, kind); });
            content.files.insert(content.files.end(), loader.files().begin(), loader.files().end());
        }
    };
    for (const FileKind kind : scenario_parts) {
        load(content.root.find(to_string(kind)), kind);
    }
    for (Node* vehicle : further_vehicles(content.root)) {
        load(vehicle, FileKind::vehicle);
    }
    content.problems.throw_if_any();
}

} // namespace

Document load_setup(const SetupRequest& request) {
    const auto content = std::make_shared<DocumentContent>();
    if (!request.scenario.empty()) {
        Loader loader;
        content->root = loader.load_named(flag_value("", request.scenario), request.kind);
        content->files = loader.files();
    }
    content->root.put(
        {.type = Node::Type::text, .key = "kind", .text = to_string(request.kind), .read = true});
    content->root.put({.type = Node::Type::number, .key = "version", .text = "1", .number = 1, .read = true});
    choose_part(*content, FileKind::vehicle, request.vehicle, "car");
    choose_part(*content, FileKind::ground, request.ground, "flat");
    choose_part(*content, FileKind::rig, request.rig, "");
    load_parts(*content);
    for (const Override& change : request.changes) {
        attempt(content->problems, [&] { apply_override(content->root, change); });
        load_parts(*content);
    }
    for (const std::string& setting : request.overrides) {
        attempt(content->problems, [&] { apply_override(content->root, parse_override(setting)); });
        load_parts(*content); // --set vehicle=truck names a part too
    }
    weigh_named_files(content->root);
    return Document(content);
}

} // namespace driveloop
