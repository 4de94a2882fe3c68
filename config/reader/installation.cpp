#include "config/reader/installation.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

/// The shared library that this code is in, or else the program.
fs::path own_file() {
    static const char anchor = 0;
    Dl_info symbol{};
    link_map* loaded = nullptr;
    const bool in_library =
        dladdr1(&anchor, &symbol, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP) != 0 &&
        *loaded->l_name != 0;
    std::error_code ignored;
    return in_library ? fs::canonical(loaded->l_name, ignored) : fs::read_symlink("/proc/self/exe", ignored);
}

} // namespace

std::string installed_folder() {
    std::error_code ignored;
    const fs::path beside = own_file().parent_path();
    return fs::is_directory(beside / shipped_subfolder, ignored) ? beside : beside.parent_path();
}

} // namespace driveloop
