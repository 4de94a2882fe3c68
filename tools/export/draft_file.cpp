#include "tools/export/draft_file.h"

#include "io/files/stored_file.h"
#include "io/text/problems.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace driveloop {

DraftFile::DraftFile(const std::filesystem::path& path) {
    prepare_to_store(path);
    path_ = std::filesystem::weakly_canonical(path);
    draft_ = path_.string() + "." + std::to_string(getpid()) + ".new";
    stream_.open(draft_, std::ios::binary);
}

DraftFile::~DraftFile() {
    unlink(draft_.c_str());
}

void DraftFile::keep() {
    stream_.close();
    if (!stream_ || std::rename(draft_.c_str(), path_.c_str()) != 0) {
        throw BadInput({path_}, "cannot be written: " + std::generic_category().message(errno),
                       "Choose a folder that has room, and that you can write to.");
    }
}

} // namespace driveloop
