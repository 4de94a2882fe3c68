#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace driveloop {

enum class Verdict : std::uint8_t { good, improve, unknown };

/// One property of the host that bears on how promptly the loop wakes.
struct Finding {
    std::string name;
    Verdict verdict = Verdict::unknown;
    std::string found;
    std::string advice; ///< empty if the verdict is good
};

/// Reads proc/ and sys/ under `root`. The limits are judged against the `priority` that a rig wants.
std::vector<Finding> examine_host(const std::filesystem::path& root, int priority);

} // namespace driveloop
