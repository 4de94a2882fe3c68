#pragma once

#include "config/reader/shipped.h"
#include "config/reader/toml/node.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// Turns files into trees in which `extends`, `remove` and a scenario's named parts are resolved.
/// Whatever stops that throws BadInput, since the rest could only be misread.
class Loader {
public:
    /// Without a kind, the file's own `kind` decides, and a file with none is read as a scenario.
    Node load(const std::string& path, std::optional<FileKind> kind);
    /// The shipped name or path that a value gives, under the key that a scenario has for its kind.
    Node load_named(const Node& name, FileKind kind);
    Node resolve(Node table, std::optional<FileKind> kind);

    [[nodiscard]] const std::vector<std::string>& files() const noexcept { return files_; }

private:
    void resolve_parts(Node& scenario);

    std::vector<std::string> open_; ///< the chain of files being resolved
    std::vector<std::string> files_;
    std::size_t bytes_ = 0; ///< in all the files so far
    std::size_t values_ = 0;
};

/// What a table's `kind` says, if it has one. Throws BadInput for a word that is no kind.
std::optional<FileKind> declared_kind(Node& table);
/// The `vehicle` of each [other.NAME] and [animation.NAME].
std::vector<Node*> further_vehicles(Node& scenario);
/// Takes out of `table` each dotted key that `names` gives. Throws BadInput for one that is not there.
void remove_keys(Node& table, const Node& names);

} // namespace driveloop
