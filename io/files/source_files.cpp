#include "io/files/source_files.h"

#include "io/text/base64.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_carried = 4 * mebibyte;
constexpr std::string_view heading = "driveloop files 1";

std::string checksum_of(std::string_view bytes) {
    return fmt::format("{} bytes, CRC-32 {:08x}", bytes.size(),
                       crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

} // namespace

void check_total_size(const std::string& name, std::size_t bytes) {
    if (bytes > source_size_limit) {
        throw BadInput({name},
                       fmt::format("takes the files of this setup over the limit of {} MiB in all",
                                   source_size_limit / mebibyte),
                       "Use fewer or coarser files. One that is named twice counts twice.");
    }
}

void SourceFiles::note_unpacked(std::size_t bytes) {
    size_ = std::max(size_, bytes);
    check_total_size(path_, others_ + size_);
}

std::string SourceFiles::read_from_disk(const std::string& path, std::size_t limit) {
    std::error_code error;
    const std::size_t size = fs::file_size(path, error);
    if (error) {
        throw BadInput({path}, "cannot be read: " + error.message(), "Check the path.");
    }
    check_file_size(path, size, limit);
    check_total_size(path, others_ + size_ + size);
    size_ += size;
    return read_file_bytes(path, limit);
}

// A manifest is its heading, the first file's path, and a line for each field of each entry. Paths are in
// base 64 too, since they may hold any byte.
SourceFiles SourceFiles::from_manifest(const std::string& name, std::string_view manifest) {
    constexpr std::ptrdiff_t most_lines = 4096;
    const std::vector<std::string> lines =
        split(std::ranges::count(manifest, '\n') < most_lines ? manifest : "", '\n');
    if (lines.size() % 4 != 2 || lines[0] != heading) {
        throw BadInput({name}, "the copy that stands for this file is damaged, or of a newer format",
                       "Name the file itself, or use a newer Driveloop.");
    }
    SourceFiles files(from_base64(lines[1]));
    files.recorded_ = true;
    for (std::size_t i = 2; i < lines.size(); i += 4) {
        files.entries_.push_back(
            {from_base64(lines[i]), lines[i + 1], from_base64(lines[i + 2]), lines[i + 3]});
    }
    return files;
}

std::string SourceFiles::manifest() const {
    std::string text = fmt::format("{}\n{}", heading, to_base64(path_));
    for (const Entry& entry : entries_) {
        text += fmt::format("\n{}\n{}\n{}\n{}", to_base64(entry.path), entry.checksum,
                            to_base64(entry.absolute_path), entry.base64);
    }
    return text;
}

bool SourceFiles::is_manifest(std::string_view text) {
    return text.starts_with(heading);
}

void SourceFiles::carry_all() {
    for (Entry& entry : entries_) {
        if (!entry.absolute_path.empty()) {
            entry.base64 = to_base64(read_recorded(entry.path, source_size_limit));
            entry.absolute_path.clear();
        }
    }
}

const SourceFiles::Entry* SourceFiles::find(const std::string& path) const {
    const auto found = std::ranges::find(entries_, path, &Entry::path);
    return found == entries_.end() ? nullptr : &*found;
}

bool SourceFiles::exists(const std::string& path) const {
    std::error_code ignored;
    return recorded_ ? find(path) != nullptr : fs::is_regular_file(path, ignored);
}

std::string SourceFiles::read(const std::string& path, std::size_t limit) {
    if (recorded_) {
        return read_recorded(path, limit);
    }
    std::string bytes = read_from_disk(path, limit);
    if (find(path) == nullptr) {
        const bool carry = carried_ + bytes.size() <= most_carried;
        carried_ += carry ? bytes.size() : 0;
        entries_.push_back({path, checksum_of(bytes), carry ? "" : fs::absolute(path).string(),
                            carry ? to_base64(bytes) : ""});
        opened_.push_back(path);
    }
    return bytes;
}

std::string SourceFiles::read_recorded(const std::string& path, std::size_t limit) {
    const Entry* entry = find(path);
    if (entry == nullptr) {
        throw BadInput({path}, "is not among the files that were recorded",
                       "Name the file again with --set.");
    }
    const std::string remedy = "Put back the file that the run used, or name a copy of it with --set.";
    std::string place = path;
    std::string bytes = from_base64(entry->base64);
    if (!entry->absolute_path.empty()) {
        std::error_code ignored;
        // A folder that was moved whole still has the file at the path that was given.
        place = fs::exists(entry->absolute_path, ignored) ? entry->absolute_path : path;
        if (!fs::exists(place, ignored)) {
            throw BadInput({entry->absolute_path}, "is missing, and was too large for the recording to carry",
                           remedy);
        }
        bytes = read_from_disk(place, limit);
        opened_.push_back(place);
    } else {
        check_file_size(path, bytes.size(), limit);
        size_ += bytes.size();
        check_total_size(path, others_ + size_);
    }
    if (const std::string checksum = checksum_of(bytes); checksum != entry->checksum) {
        throw BadInput({place},
                       fmt::format("has changed since the run was recorded: it had {}, and has {}",
                                   entry->checksum, checksum),
                       remedy);
    }
    return bytes;
}

} // namespace driveloop
