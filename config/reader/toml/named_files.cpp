#include "config/reader/toml/named_files.h"

#include "config/reader/ground/terrain_file.h"
#include "io/can/dbc_file.h"
#include "io/terrain/obj_file.h"
#include "io/terrain/raster.h"
#include "io/text/csv_table.h"
#include "io/text/strings.h"
#include "io/vecto/vecto_file.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace driveloop {
namespace {

/// A table may stand under any key. A run reads its inputs and its cycle later, under limits of their own.
bool names_a_file(const Node& node) {
    if (!node.is(Node::Type::text) || node.key.empty() || node.key == "inputs" || node.key == "cycle") {
        return false;
    }
    return node.key == "file" || node.key == "mesh" || node.key == "dbc" ||
           lower_case(node.text).ends_with(".csv") || vecto_kind(node.text);
}

/// `kind` is the NAME of the [NAME.x] that holds the key.
std::size_t limit_of(const Node& node, const std::string& kind) {
    const std::string name = lower_case(node.text);
    if (node.key == "dbc") {
        return dbc_size_limit;
    }
    if (node.key == "mesh" || kind == "mesh" || name.ends_with(".obj")) {
        return obj_size_limit;
    }
    if (node.key != "file" || kind == "path" || kind == "tyre") {
        return carried_size_limit;
    }
    return kind == "survey" || terrain_kind(name) == TerrainKind::survey ? csv_size_limit : source_size_limit;
}

class Scales {
public:
    void add_all(const Node& table, const std::string& kind) {
        for (const Node& node : table.children) {
            if (node.is_section()) {
                add_all(node, table.key);
            } else if (names_a_file(node)) {
                add(node.as_path(), limit_of(node, kind));
            }
        }
    }

private:
    void add(const std::string& path, std::size_t limit) {
        std::error_code absent;
        const std::size_t size = std::filesystem::file_size(path, absent);
        if (absent) {
            return; // its reader says so, with the other problems
        }
        check_file_size(path, size, limit);
        const auto [cells, is_new] = cells_.try_emplace(path);
        cells->second = is_new ? promised_cells(path) : cells->second;
        total_ += std::max(size, cells->second * sizeof(float));
        check_total_size(path, total_);
    }

    std::map<std::string, std::size_t> cells_;
    std::size_t total_ = 0;
};

} // namespace

void weigh_named_files(const Node& setup) {
    Scales().add_all(setup, "");
}

} // namespace driveloop
