#pragma once

#include <filesystem>
#include <string_view>

namespace driveloop {

/// Makes the file's folder, and throws BadInput if the file could not be stored there. Call it before asking
/// the user for work that would be lost.
void prepare_to_store(const std::filesystem::path& file);

/// Replaces the file in one step: after a crash or a full disk it holds either the old text or the new.
/// A link is followed. Throws BadInput.
void store_file(const std::filesystem::path& file, std::string_view text);

} // namespace driveloop
