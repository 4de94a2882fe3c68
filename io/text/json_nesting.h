#pragma once

#include "io/text/problems.h"

#include <string_view>

namespace driveloop {

/// Throws BadInput for JSON that is nested too deep. The parser has no such limit, and its values are copied
/// and printed by recursion.
void check_json_nesting(std::string_view text, const Origin& origin);

} // namespace driveloop
