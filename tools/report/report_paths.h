#pragma once

#include "io/text/problems.h"
#include "io/text/strings.h"

#include <filesystem>
#include <string>

namespace driveloop {

/// Throws BadInput if `page` is not named as a web page, since a slip would then replace a file of another
/// kind.
inline void require_page_name(const std::string& page) {
    if (!lower_case(page).ends_with(".html") && !lower_case(page).ends_with(".htm")) {
        throw BadInput({"--report"}, in_quotes(page) + " is not the name of a web page",
                       "Give a name that ends in .html.");
    }
}

/// The path of the JSON that goes with an HTML report. Throws BadInput.
inline std::string json_beside(const std::string& page) {
    require_page_name(page);
    return std::filesystem::path(page).replace_extension(".json").string();
}

} // namespace driveloop
