#include "config/reader/shipped.h"

#include "config/reader/installation.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(FileKind kind) {
    return fs::path(shipped_folder()) / (to_string(kind) + "s");
}

} // namespace

std::string to_string(FileKind kind) {
    constexpr std::array words{"vehicle",     "ground", "rig",        "scenario",
                               "calibration", "spec",   "comparison", "campaign"};
    return words.at(static_cast<std::size_t>(kind));
}

std::string shipped_folder() {
    if (const char* chosen = std::getenv("DRIVELOOP_DATA"); chosen != nullptr && *chosen != 0) {
        return chosen;
    }
    return fs::path(installed_folder()) / shipped_subfolder;
}

std::vector<std::string> shipped_names(FileKind kind) {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const std::string within : {"", "lessons/"}) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(kind) / within, ignored)) {
            if (entry.path().extension() == ".toml") {
                names.push_back(within + entry.path().stem().string());
            }
        }
    }
    std::ranges::sort(names);
    return names;
}

std::string locate(FileKind kind, const std::string& name, const std::string& path, const Origin& origin) {
    const std::vector<std::string> names = shipped_names(kind);
    std::error_code ignored;
    if (std::ranges::find(names, name) != names.end()) {
        return fs::weakly_canonical(folder_of(kind) / (name + ".toml"), ignored);
    }
    if (!name.empty() && fs::exists(path, ignored) && !fs::is_directory(path, ignored)) {
        return path;
    }
    const auto guess = fs::exists(path + ".toml", ignored) ? name + ".toml" : nearest_name(name, names);
    const std::string word = to_string(kind);
    for (const FileKind other : {FileKind::vehicle, FileKind::ground, FileKind::rig}) {
        if (std::ranges::count(shipped_names(other), name) > 0) {
            throw BadInput(
                origin, fmt::format("{} is a shipped {}, not a {}", in_quotes(name), to_string(other), word),
                fmt::format("Give it as --{} {}.", to_string(other), name));
        }
    }
    throw BadInput(
        origin, fmt::format("there is no shipped {} named {}, and no file {}", word, in_quotes(name), path),
        (guess ? "Did you mean " + *guess + "? " : "") +
            (names.empty()
                 ? fmt::format("Give the path of a {} file; {} holds none.", word, folder_of(kind).string())
                 : fmt::format("Give the path of a {} file, or one of: {}.", word, joined(names))));
}

} // namespace driveloop
