#pragma once

#include "config/reader/setup.h"

#include <string>
#include <vector>

namespace driveloop {

struct FileCheck {
    std::string name;
    std::string kind;    ///< empty if it could not be told
    std::string summary; ///< what the file holds, if it has no problems
    std::vector<Problem> problems;
};

/// Reads a file or shipped name as a run would, after telling its kind from its content. `setup` is what it
/// is tried with: the vehicle whose inputs an inputs file must name, say.
FileCheck check_file(const std::string& name, const SetupRequest& setup);

} // namespace driveloop
