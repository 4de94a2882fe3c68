#include "io/text/json_nesting.h"

#include <fmt/core.h>

namespace driveloop {

void check_json_nesting(std::string_view text, const Origin& origin) {
    constexpr int deepest = 32;
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (quoted || letter == '"') {
            quoted = quoted != (letter == '"');
            at += letter == '\\' ? 1 : 0;
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if ((letter == '[' || letter == '{') && ++depth > deepest) {
            throw BadInput(origin, fmt::format("the JSON is nested more than {} deep", deepest),
                           "Check what wrote it.");
        }
    }
}

} // namespace driveloop
