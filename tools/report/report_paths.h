#pragma once

#include "io/text/problems.h"
#include "io/text/strings.h"

#include <filesystem>
#include <string>

namespace driveloop {

/// The path of the JSON that goes with an HTML report. Throws BadInput if `page` is not named as one, since a
/// slip would then replace a file of another kind.
inline std::string json_beside(const std::string& page) {
    if (!lower_case(page).ends_with(".html") && !lower_case(page).ends_with(".htm")) {
        throw BadInput({"--report"}, in_quotes(page) + " is not the name of a web page",
                       "Give a name that ends in .html.");
    }
    return std::filesystem::path(page).replace_extension(".json").string();
}

} // namespace driveloop
