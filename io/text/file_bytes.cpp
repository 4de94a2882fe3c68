#include "io/text/file_bytes.h"

#include "io/text/problems.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace driveloop {
namespace {

[[noreturn]] void refuse_unreadable(const std::string& path) {
    const int error = errno;
    throw BadInput({path}, "cannot be read: " + std::generic_category().message(error),
                   error == EACCES ? "Give your user the right to read it." : "Check the path.");
}

/// Gives a writer time to open a named pipe. False if nothing has happened to it by then.
bool await_writer(int pipe) {
    constexpr int patience_ms = 2000;
    pollfd waiting{.fd = pipe, .events = POLLIN};
    return ::poll(&waiting, 1, patience_ms) != 0;
}

std::string read_to_end(std::FILE* file, const std::string& path, std::size_t expected, std::size_t limit) {
    constexpr std::size_t doubled_up_to = 32 * mebibyte; // beyond it, a copy at each doubling costs too much
    std::string bytes;
    bytes.reserve(expected);
    std::array<char, 65536> block{};
    while (std::feof(file) == 0) {
        const std::size_t count = std::fread(block.data(), 1, block.size(), file);
        if (std::ferror(file) != 0) {
            refuse_unreadable(path);
        }
        const std::size_t size = bytes.size() + count;
        check_file_size(path, size, limit);
        if (size > bytes.capacity() && size > doubled_up_to) {
            bytes.reserve(limit);
        }
        bytes.append(block.data(), count);
    }
    return bytes;
}

} // namespace

void check_file_size(const std::string& name, std::size_t size, std::size_t limit) {
    if (size > limit) {
        const bool small = limit < mebibyte;
        throw BadInput({name},
                       fmt::format("is larger than the limit of {} {}", limit / (small ? 1024 : mebibyte),
                                   small ? "KiB" : "MiB"),
                       "Check that it is the right file, or keep only the part that is needed.");
    }
}

std::string read_file_bytes(const std::string& path, std::size_t limit) {
    // Without O_NONBLOCK, opening a named pipe waits for a writer for ever.
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        refuse_unreadable(path);
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(::fdopen(descriptor, "rb"), std::fclose);
    struct stat status{};
    if (!file || ::fstat(descriptor, &status) != 0 || ::fcntl(descriptor, F_SETFL, 0) != 0) {
        refuse_unreadable(path);
    }
    const std::size_t size = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
    check_file_size(path, size, limit);
    const bool quiet = S_ISFIFO(status.st_mode) && !await_writer(descriptor);
    std::string bytes = read_to_end(file.get(), path, size, limit);
    if (quiet && bytes.empty()) {
        throw BadInput({path}, "is a pipe that nothing writes to", "Start its writer first, or name a file.");
    }
    return bytes;
}

} // namespace driveloop
