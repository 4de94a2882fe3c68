#pragma once

#include <string>
#include <vector>

namespace driveloop {

struct OutputPath {
    std::string flag;
    std::string path; ///< empty if the flag was not given
};

/// Throws BadInput if an output could not be written, or would replace an input or another output.
/// It touches no file, so that one bad path costs none of the others their contents.
void check_outputs(const std::vector<OutputPath>& outputs, const std::vector<std::string>& inputs);

/// For a file that a user may have written by hand. Throws BadInput if it exists, unless `forced`.
void refuse_to_replace(const std::string& path, bool forced, const std::string& flag = "");

} // namespace driveloop
