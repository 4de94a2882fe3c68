#include "tests/fuzz/target.h"

#include "tests/support/scratch_folder.h"

#include <algorithm>
#include <sstream>

namespace driveloop::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_start = "\n==> ";
constexpr std::string_view name_end = " <==\n";

/// It cannot lead out of the scratch folder.
bool is_plain(std::string_view name) {
    return !name.empty() && name.size() < 64 && !name.starts_with('.') &&
           std::ranges::all_of(
               name, [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-' || c == '.'; });
}

} // namespace

Parts unpack(std::string_view input) {
    const std::string text = '\n' + std::string(input);
    Parts parts;
    for (std::size_t at = text.find(name_start); at != std::string::npos;) {
        const std::size_t name = at + name_start.size();
        const std::size_t end = text.find(name_end, name);
        if (end == std::string::npos) {
            break;
        }
        const std::size_t body = end + name_end.size();
        at = text.find(name_start, body);
        if (Part part{text.substr(name, end - name), text.substr(body, at - body)}; is_plain(part.name)) {
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

std::string pack(const Parts& parts) {
    std::string text;
    for (const Part& part : parts) {
        text.append(name_start).append(part.name).append(name_end).append(part.bytes);
    }
    return text.erase(0, 1);
}

const std::string& scratch_folder() {
    static const ScratchFolder folder;
    static const std::string path = folder.path("");
    return path;
}

std::string write_files(const Parts& parts) {
    const std::string folder = scratch_folder() + "input/";
    fs::remove_all(folder);
    fs::create_directory(folder);
    for (const Part& part : parts) {
        std::ofstream(folder + part.name, std::ios::binary) << part.bytes;
    }
    return folder + parts.front().name;
}

void require(bool kept, const char* promise) {
    if (!kept) {
        throw std::logic_error(std::string("a promise is broken: ") + promise);
    }
}

std::vector<Parts> files_in(const std::string& folder, std::string_view ending) {
    std::vector<Parts> inputs;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(fs::path(DRIVELOOP_SOURCE_DIR) / folder, absent)) {
        if (entry.is_regular_file() && entry.path().string().ends_with(ending)) {
            std::ostringstream bytes;
            bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
            inputs.push_back(unpack(pack({{entry.path().filename(), bytes.str()}})));
        }
    }
    return inputs;
}

bool Target::takes(const Parts& parts) const {
    const auto fits = [&](const std::string& ending) { return parts.front().name.ends_with(ending); };
    return !parts.empty() && (endings.empty() || std::ranges::any_of(endings, fits));
}

void Target::run(std::string_view input) const {
    if (const Parts parts = unpack(input); takes(parts)) {
        feed(parts);
    }
}

std::vector<std::string> Target::seeds() const {
    std::vector<std::string> inputs;
    std::ranges::transform(files_in("tests/fuzz/seeds/" + name), std::back_inserter(inputs), pack);
    for (const Parts& parts : make_seeds != nullptr ? make_seeds() : std::vector<Parts>()) {
        if (takes(parts)) {
            inputs.push_back(pack(parts));
        }
    }
    return inputs;
}

} // namespace driveloop::fuzz
