#pragma once

#include "io/text/file_bytes.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

inline constexpr std::size_t source_size_limit = largest_file;

/// Throws BadInput, under the last file's name, if all the files that a setup names hold too many bytes.
void check_total_size(const std::string& name, std::size_t bytes);

/// A large or binary file and those that it leads to, read so that a recording can have them again.
///
/// The manifest holds small files whole, and the path and checksum of the others.
class SourceFiles {
public:
    /// Reads from the disk.
    explicit SourceFiles(std::string path) : path_(std::move(path)) {}
    /// Gives what was read when the manifest was made. Throws BadInput, under `name`, if it is damaged.
    static SourceFiles from_manifest(const std::string& name, std::string_view manifest);

    /// The first file, as messages show it. Make the paths of the others from it.
    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    [[nodiscard]] bool exists(const std::string& path) const;
    /// A file's bytes. Throws BadInput if it cannot be read, is over the limit, or is not as it was recorded.
    std::string read(const std::string& path, std::size_t limit = source_size_limit);
    TextFile read_text(const std::string& path, std::size_t limit = source_size_limit) {
        return decode_text(path, read(path, limit));
    }

    /// Other files of the same setup hold so many bytes, which count towards the limit for all of them.
    void share_limit_with(std::size_t bytes) noexcept { others_ = bytes; }
    /// Counts what a compressed file has grown to in place of its size. Throws BadInput.
    void note_unpacked(std::size_t bytes);
    /// In bytes, of all that was read.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    [[nodiscard]] std::string manifest() const;
    [[nodiscard]] static bool is_manifest(std::string_view text);
    /// After from_manifest(): takes in the files that were too large to carry. Throws BadInput.
    void carry_all();
    /// The files that were read from the disk.
    [[nodiscard]] const std::vector<std::string>& opened() const noexcept { return opened_; }

private:
    struct Entry {
        std::string path;
        std::string checksum;
        std::string absolute_path;
        std::string base64; ///< empty for a file that is not carried
    };

    [[nodiscard]] const Entry* find(const std::string& path) const;
    std::string read_recorded(const std::string& path, std::size_t limit);
    std::string read_from_disk(const std::string& path, std::size_t limit);

    std::string path_;
    bool recorded_ = false;
    std::vector<Entry> entries_;
    std::size_t carried_ = 0; ///< bytes
    std::size_t size_ = 0;
    std::size_t others_ = 0;
    std::vector<std::string> opened_;
};

} // namespace driveloop
