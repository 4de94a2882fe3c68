#pragma once

#include "config/reader/toml/node.h"

#include <string>
#include <vector>

namespace driveloop {

/// One `--set KEY=VALUE`.
struct Override {
    std::vector<std::string> tables; ///< the parts of the key before the last
    Node value;                      ///< keyed by the last part
};

/// The value needs no quotes: a word, a number, a quantity, or a list of those in brackets. Throws BadInput.
Override parse_override(const std::string& setting);
/// Makes any tables that are missing on the way. The key `remove` takes keys out. Throws BadInput.
void apply_override(Node& root, Override change);

} // namespace driveloop
