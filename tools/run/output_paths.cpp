#include "tools/run/output_paths.h"

#include "io/text/problems.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const std::string& path) {
    std::error_code error;
    return fs::weakly_canonical(fs::absolute(path, error), error);
}

/// Sees through links. Writing to a device such as /dev/null replaces nothing.
bool would_replace(const std::string& output, const std::string& other) {
    std::error_code error;
    return !other.empty() && !fs::is_character_file(output, error) &&
           (fs::equivalent(output, other, error) || resolved(output) == resolved(other));
}

/// Empty if the file can be written.
std::string obstacle(const std::string& path) {
    std::error_code error;
    if (fs::is_directory(path, error) || !fs::path(path).has_filename()) {
        return "it is a folder";
    }
    if (access(path.c_str(), W_OK) == 0 ||
        (errno == ENOENT && access(resolved(path).parent_path().c_str(), W_OK | X_OK) == 0)) {
        return "";
    }
    return errno == ENOENT ? "its folder does not exist" : std::generic_category().message(errno);
}

} // namespace

void check_outputs(const std::vector<OutputPath>& outputs, const std::vector<std::string>& inputs) {
    Problems problems;
    std::vector<std::string> earlier;
    for (const OutputPath& output : outputs) {
        if (output.path.empty()) {
            continue;
        }
        const auto replaced = [&](const std::string& other) { return would_replace(output.path, other); };
        if (const std::string why = obstacle(output.path); !why.empty()) {
            problems.add({output.flag}, "cannot write " + output.path + ": " + why,
                         "Name a file in a folder that exists and that you may write to.");
        } else if (std::ranges::any_of(inputs, replaced)) {
            problems.add({output.flag}, output.path + " is an input of this run, and would be overwritten",
                         "Give the output another name.");
        } else if (std::ranges::any_of(earlier, replaced)) {
            problems.add({output.flag}, output.path + " is named for two outputs", "Give each its own file.");
        }
        earlier.push_back(output.path);
    }
    problems.throw_if_any();
}

void refuse_to_replace(const std::string& path, bool forced, const std::string& flag) {
    if (std::error_code ignored; !forced && std::filesystem::exists(path, ignored)) {
        throw BadInput({path}, "already exists",
                       "Choose another name" + (flag.empty() ? "" : " with " + flag) +
                           ", or add --force to replace it.");
    }
}

} // namespace driveloop
