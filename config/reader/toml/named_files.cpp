#include "config/reader/toml/named_files.h"

#include "io/terrain/raster.h"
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

/// In bytes; 0 for a file that its own reader will refuse.
std::size_t weight_of(const std::string& path) {
    std::error_code error;
    const std::size_t size = std::filesystem::file_size(path, error);
    return error || size > source_size_limit ? 0 : std::max(size, promised_cells(path) * sizeof(float));
}

class Scales {
public:
    void add(const Node& node) {
        if (names_a_file(node)) {
            const auto [known, is_new] = weights_.try_emplace(node.as_path());
            known->second = is_new ? weight_of(known->first) : known->second;
            total_ += known->second;
            check_total_size(known->first, total_);
        } else if (node.is_section()) {
            for (const Node& child : node.children) {
                add(child);
            }
        }
    }

private:
    std::map<std::string, std::size_t> weights_;
    std::size_t total_ = 0;
};

} // namespace

void weigh_named_files(const Node& setup) {
    Scales().add(setup);
}

} // namespace driveloop
