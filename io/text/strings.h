#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// Without the spaces at either end, no-break spaces included.
std::string_view trimmed(std::string_view text);
/// Only ASCII letters change.
std::string lower_case(std::string_view text);
/// Only the letters and digits, in lower case, so that "Engine Speed" and "engine_speed" compare equal.
std::string name_key(std::string_view name);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");
/// The user's text in quotes for a message, cut short and with control characters made visible.
std::string in_quotes(std::string_view text);

} // namespace driveloop
