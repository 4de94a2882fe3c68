#pragma once

#include "rt_core/terrain/plan.h"

#include <array>
#include <string>
#include <vector>

// Flags whose values are more than one quantity. Each throws BadInput.
namespace driveloop {

/// The place of `text` among `words`, in any letter case. Without a text it is the first.
std::size_t parse_choice(const std::string& text, const std::vector<std::string>& words,
                         const std::string& flag);

/// Those of a list such as "heave,yaw", each once.
std::vector<std::size_t> parse_choices(const std::string& text, const std::vector<std::string>& words,
                                       const std::string& flag);

/// --area: the least x and y, then the greatest.
PlanBox parse_area(const std::string& text);

/// --size: a window's width and height in pixels, as in "1920x1080".
std::array<int, 2> parse_window_size(const std::string& text);

} // namespace driveloop
