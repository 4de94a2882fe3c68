#pragma once

#include <chrono>
#include <cstdio>
#include <string>
#include <system_error>

namespace driveloop {

/// How long a disk may take nothing before it is given up.
struct FilePatience {
    std::chrono::milliseconds usual{60'000};
    std::chrono::milliseconds once_stopped{10'000}; ///< when the program has been told to stop
};

/// As fopen() for writing, but a call on the stream fails when a stall outlasts the patience, and so does
/// every later one. The path "-" is standard output, where a pager may take any time until the program is
/// stopped.
std::FILE* open_patient_file(const std::string& path, FilePatience patience = {});

/// errno after a failure of such a file, with words for a stall.
std::error_code last_file_error() noexcept;

} // namespace driveloop
