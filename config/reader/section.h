#pragma once

#include "config/reader/units.h"
#include "io/text/problems.h"
#include "io/text/text_file.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

class SourceFiles;

struct Column {
    std::string_view name;
    Quantity quantity = Quantity::number;
    Range range = any_value;
};

/// A table's values in SI: one vector per column asked for, all of one length, the first strictly rising.
using Columns = std::vector<std::vector<double>>;

/// One TOML table of a document, read key by key. It is a cheap handle, valid while its document lives.
///
/// Reading never throws. A missing, mistyped or out-of-range value adds a problem to the document and gives
/// a harmless stand-in, so that one pass finds every error. A key that nothing asked for is reported as
/// unknown, with the nearest key that was asked for, when the document is finished.
class Section {
public:
    /// Whether the key is present. Asking makes the key known, but does not count as reading it.
    [[nodiscard]] bool has(std::string_view key) const;

    /// Whether the key is present and holds a table, for a key that may hold a table or a value.
    [[nodiscard]] bool has_table(std::string_view key) const;

    /// A required quantity, in SI.
    [[nodiscard]] double value(std::string_view key, Quantity quantity, Range range = any_value) const;
    [[nodiscard]] double value_or(std::string_view key, double fallback, Quantity quantity,
                                  Range range = any_value) const;
    [[nodiscard]] int whole(std::string_view key, Range range = any_value) const;
    [[nodiscard]] int whole_or(std::string_view key, int fallback, Range range = any_value) const;
    [[nodiscard]] bool flag_or(std::string_view key, bool fallback) const;
    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] std::string text_or(std::string_view key, std::string_view fallback) const;
    /// The index of the word given, in any letter case. Without a fallback the key is required.
    [[nodiscard]] std::size_t choice(std::string_view key, const std::vector<std::string>& words,
                                     std::optional<std::size_t> fallback = std::nullopt) const;

    /// A required list of quantities; a single value counts as a list of one. With `count` above zero the
    /// list must be that long, and the result always is.
    [[nodiscard]] std::vector<double> values(std::string_view key, Quantity quantity, Range range = any_value,
                                             std::size_t count = 0) const;
    /// A required list of lists of quantities, all of one width, in any order. Empty after a problem.
    [[nodiscard]] std::vector<std::vector<double>> rows(std::string_view key, Quantity quantity, Range range,
                                                        Range count, Range width) const;
    /// A list of strings, empty if the key is absent; a single string counts as a list of one.
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
    /// A required table of at least two rows: inline, as a list of rows, or the name of a CSV file.
    /// Its columns are empty after a problem.
    [[nodiscard]] Columns table(std::string_view key, const std::vector<Column>& columns) const;

    /// The text of the file that a required key names, relative to the file that the key is written in;
    /// nothing after a problem. The document carries the text from then on, so Document::to_toml() needs no
    /// file.
    [[nodiscard]] std::optional<TextFile> file(std::string_view key) const;
    /// Lets `use` read the large or binary file that a required key names, and any that it leads to. What it
    /// throws as BadInput becomes the document's problem. The document then carries those files, or the paths
    /// and checksums of large ones.
    void files(std::string_view key, const std::function<void(SourceFiles&)>& use) const;
    /// Like file(), but an absent key is added, naming `fallback`. Sections within this one must be made
    /// anew.
    [[nodiscard]] std::optional<TextFile> file_or(std::string_view key, const std::string& fallback) const;
    /// The path that a required key names, found like file() but neither opened nor carried.
    [[nodiscard]] std::string path(std::string_view key) const;

    /// A table within this one. An absent one reads as empty.
    [[nodiscard]] Section section(std::string_view key) const;
    /// The keys present, values before tables and each in the order first written; for tables whose keys
    /// the user names.
    [[nodiscard]] std::vector<std::string> keys() const;

    /// Where the key was written; for an absent key, where this table was.
    [[nodiscard]] Origin origin(std::string_view key) const;
    /// Adds a problem at the key's line, for a rule that spans values.
    void refuse(std::string_view key, std::string cause, std::string remedy) const;
    /// Adds the problems that another reader found in what the key holds or names.
    void refuse(std::string_view key, const BadInput& error) const;
    /// Problems in the whole document so far. A rule over stand-in values would only add noise, so compare
    /// the count before and after reading them.
    [[nodiscard]] std::size_t problem_count() const;

    struct Place;
    explicit Section(std::shared_ptr<Place> place) : place_(std::move(place)) {}

private:
    std::shared_ptr<Place> place_;
};

} // namespace driveloop
