#pragma once

#include "io/text/problems.h"
#include "io/text/text_file.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

inline constexpr std::size_t toml_size_limit = 4 * mebibyte;
inline constexpr int toml_nesting_limit = 32;

/// A TOML value that remembers where it was written, through any merging.
struct Node {
    enum class Type : std::uint8_t { table, list, text, number, flag };

    Type type = Type::table;
    std::string key;  ///< empty in a list
    Origin origin;    ///< line 0 for a value from the command line
    std::string text; ///< of a number or flag too, as TOML spells it
    double number = 0;
    std::vector<Node> children; ///< in the order written
    bool read = false;
    /// A whole vehicle, ground or rig, which takes the place of an inherited one instead of merging with it.
    bool whole = false;
    std::optional<std::string> carried; ///< the text of the file that this value names, once it was read

    [[nodiscard]] bool is(Type wanted) const noexcept { return type == wanted; }
    [[nodiscard]] bool is_scalar() const noexcept { return !is(Type::table) && !is(Type::list); }
    /// Whether this is `{ file = "name", text = "..." }`, which stands for a file's name in a resolved
    /// document.
    [[nodiscard]] bool is_carried_file() const noexcept;
    [[nodiscard]] bool is_section() const noexcept { return is(Type::table) && !is_carried_file(); }

    [[nodiscard]] Node* find(std::string_view name) noexcept;
    /// Adds the child, or puts it in the place of the one with its key.
    Node& put(Node child);
    std::optional<Node> take(std::string_view name);
    void mark_all_read() noexcept;

    /// The text as a path: relative to the file that it is written in, or on the command line to the caller.
    [[nodiscard]] std::string as_path() const;
    /// For a message: "a table", "a list", or the value.
    [[nodiscard]] std::string shown() const;
};

/// Throws BadInput at the first error of syntax.
Node parse_toml(const TextFile& file);
/// Text that parse_toml() reads back to the same values in the same order, with carried files in place.
std::string write_toml(const Node& root);

} // namespace driveloop
