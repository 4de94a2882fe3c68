#include "io/files/stored_file.h"

#include "io/text/problems.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_store(const fs::path& file, int error) {
    throw BadInput({file}, "cannot be written: " + std::generic_category().message(error),
                   "Choose a file in a folder that you can write to.");
}

fs::path real_path(const fs::path& file) {
    std::error_code error;
    fs::path real = fs::absolute(file, error);
    real = error ? real : fs::weakly_canonical(real, error);
    if (error) {
        cannot_store(file, error.value());
    }
    return real;
}

/// With the permissions of the file that it is to replace. Gives errno, or 0.
int write_to_disk(const fs::path& file, const fs::path& replaced, std::string_view text) {
    std::FILE* stream = std::fopen(file.c_str(), "wb");
    if (!stream) {
        return errno;
    }
    if (struct stat old{}; stat(replaced.c_str(), &old) == 0) {
        fchmod(fileno(stream), old.st_mode & ACCESSPERMS);
    }
    const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                         std::fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    const int error = written ? 0 : errno;
    return std::fclose(stream) == 0 || !written ? error : errno;
}

} // namespace

void prepare_to_store(const fs::path& file) {
    const fs::path real = real_path(file);
    std::error_code error;
    if (!file.has_filename() || (fs::exists(real, error) && !fs::is_regular_file(real, error))) {
        throw BadInput({file}, "is not an ordinary file", "Give the name of a file.");
    }
    fs::create_directories(real.parent_path(), error);
    if (error || access(real.parent_path().c_str(), W_OK) != 0) {
        cannot_store(file, error ? error.value() : errno);
    }
}

void store_file(const fs::path& file, std::string_view text) {
    prepare_to_store(file);
    const fs::path real = real_path(file);
    const fs::path draft = real.string() + "." + std::to_string(getpid()) + ".new";
    int error = write_to_disk(draft, real, text);
    if (error == 0 && std::rename(draft.c_str(), real.c_str()) != 0) {
        error = errno;
    }
    if (error != 0) {
        unlink(draft.c_str());
        cannot_store(file, error);
    }
}

} // namespace driveloop
