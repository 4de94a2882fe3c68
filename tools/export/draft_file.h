#pragma once

#include <filesystem>
#include <fstream>

namespace driveloop {

/// A file that is too large to hold in memory, written beside its place. Until keep(), whatever is in that
/// place stays as it is.
class DraftFile {
public:
    /// Throws BadInput.
    explicit DraftFile(const std::filesystem::path& path);
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    DraftFile(DraftFile&&) = delete;
    DraftFile& operator=(DraftFile&&) = delete;
    ~DraftFile();

    [[nodiscard]] std::ostream& stream() noexcept { return stream_; }
    /// Throws BadInput if any of it could not be written.
    void keep();

private:
    std::filesystem::path path_;
    std::filesystem::path draft_;
    std::ofstream stream_;
};

} // namespace driveloop
