#pragma once

#include "config/reader/key_listing.h"
#include "config/reader/section.h"
#include "config/reader/toml/node.h"

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace driveloop {

/// What a document and its sections share.
struct DocumentContent {
    Node root;
    std::vector<std::string> files;
    Problems problems;
    std::set<std::string> asked; ///< the dotted name of every key that a reader asked for

    /// Required keys that are absent, each with its problem's index.
    std::map<std::string, std::size_t> missing;
    KeyForms forms;                                ///< filled only for a KeyListing
    std::map<const Node*, std::size_t> file_sizes; ///< bytes in the files that each value names
    std::size_t total_file_size = 0;

    /// A value may be read more than once, and counts once.
    void note_file_size(const Node& node, std::size_t bytes) {
        total_file_size += bytes - std::exchange(file_sizes[&node], bytes);
    }
};

struct Section::Place {
    std::shared_ptr<DocumentContent> content;
    Node* table = nullptr; ///< null if absent
    std::string prefix;    ///< the table's dotted name and a dot; empty at the root
    Origin origin;
    bool refused = false; ///< it was written as something else than a table, so its keys are not missed
};

/// Tells a KeyListing, if one is waiting, what the key takes. The first form that is not empty stands.
void note_form(const Section::Place& place, std::string_view key, std::string_view form);
std::string form_of(Quantity quantity);
std::string form_of(const std::vector<Column>& columns);

/// A scalar as a quantity in SI; `unit` stands in where it has none. Throws BadInput.
double read_quantity(const Node& node, Quantity quantity, Range range,
                     std::optional<Unit> unit = std::nullopt);

/// A table's rows, from a list or from a CSV file. Both throw BadInput.
Columns read_inline_table(const Node& list, const std::vector<Column>& columns);
Columns read_csv_table(const TextFile& file, const std::vector<Column>& columns);

/// The document's problems and one for each key that nothing read, sorted by file and line.
std::vector<Problem> all_problems(const DocumentContent& content);

} // namespace driveloop
