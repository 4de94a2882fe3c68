#pragma once

#include "config/reader/document.h"

#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// The settings that a recording holds, with each KEY=VALUE applied. `name` stands for them in messages.
/// Throws BadInput.
Document load_recorded_setup(std::string_view text, const std::string& name,
                             const std::vector<std::string>& overrides);

} // namespace driveloop
