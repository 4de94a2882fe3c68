#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

namespace driveloop {

inline constexpr const char* no_reference_data = "the reference data is absent: set DRIVELOOP_REFERENCE_DATA";

/// The path of a public file or folder that is kept outside the project, if it is there.
inline std::optional<std::string> reference_data(const std::string& name) {
    const char* folder = std::getenv("DRIVELOOP_REFERENCE_DATA"); // NOLINT(concurrency-mt-unsafe)
    const auto path =
        std::filesystem::path(folder != nullptr ? folder : DRIVELOOP_SOURCE_DIR "/../shared/data") / name;
    return std::filesystem::exists(path) ? std::optional(path.string()) : std::nullopt;
}

} // namespace driveloop
