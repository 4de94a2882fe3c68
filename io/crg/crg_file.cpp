#include "io/crg/crg_file.h"

#include "io/crg/crg_grid.h"
#include "io/crg/crg_settings.h"
#include "io/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace driveloop {
namespace {

constexpr std::size_t most_files = 16;

std::string with_variable_expanded(const std::string& name, const Origin& reference) {
    if (!name.starts_with('$')) {
        return name;
    }
    const std::size_t end = std::min(name.find('/'), name.size());
    const std::string variable = name.substr(1, end - 1);
    const char* value = std::getenv(variable.c_str()); // NOLINT(concurrency-mt-unsafe)
    if (value == nullptr) {
        throw BadInput(reference, "the environment variable " + in_quotes(variable) + " is not set",
                       "Set it, or write the path in full.");
    }
    return value + name.substr(end);
}

/// A relative path is from the folder of the file that it is in, or failing that from the current one.
std::string path_of(const CrgLine& reference, const SourceFiles& files) {
    const std::filesystem::path path =
        with_variable_expanded(replaced(reference.text, "\\", "/"), reference.origin);
    for (const auto& candidate : {std::filesystem::path(reference.origin.file).parent_path() / path, path}) {
        if (files.exists(candidate.string())) {
            return candidate.string();
        }
    }
    throw BadInput(reference.origin,
                   "the file " + in_quotes(reference.text) + " that this one refers to does not exist",
                   "Give its path from this file's folder.");
}

void refuse_circle(const std::vector<std::string>& chain, const Origin& reference) {
    const auto normal = [](const std::string& path) {
        return std::filesystem::path(path).lexically_normal();
    };
    const bool again = std::ranges::count(chain, normal(chain.back()), normal) > 1;
    if (!again && chain.size() <= most_files) {
        return;
    }
    std::vector<std::string> names(chain.size());
    std::ranges::transform(chain, names.begin(),
                           [&](const auto& path) { return normal(path).filename().string(); });
    throw BadInput(reference,
                   fmt::format("the file references form a circle{}: {}",
                               again ? "" : fmt::format(" or a chain of over {} files", most_files),
                               joined(names, " -> ")),
                   "Make $ROAD_CRG_FILE name a file that holds the road's data.");
}

/// The data may be binary, so only a file in UTF-16 is decoded. Its first letter has a byte of zero.
std::string read_narrow(SourceFiles& files, const std::string& path) {
    std::string bytes = files.read(path);
    const bool wide = std::string_view(bytes).substr(0, 4).find('\0') != std::string_view::npos;
    return wide ? decode_text(path, bytes).text : std::move(bytes);
}

/// A file's blocks of options and modifiers take the place of those in the file that it refers to.
CrgHeader overlaid(CrgHeader outer, CrgHeader inner) {
    outer.road.merge(inner.road);
    inner.road = std::move(outer.road);
    inner.options = outer.options ? outer.options : inner.options;
    inner.modifiers = outer.modifiers ? outer.modifiers : inner.modifiers;
    return inner;
}

} // namespace

CrgData read_crg_file(SourceFiles& files) {
    std::vector<std::string> chain{files.path()};
    std::string bytes = read_narrow(files, chain.back());
    CrgHeader header = read_crg_header(chain.back(), bytes);
    while (!header.data || (header.definitions.empty() && header.reference)) {
        if (!header.reference) {
            throw BadInput({chain.back()}, "it has neither road data after a $$$$ line nor a file reference",
                           "Name an OpenCRG file. If this is one, it is cut short: copy it again.");
        }
        chain.push_back(path_of(*header.reference, files));
        refuse_circle(chain, header.reference->origin);
        bytes = read_narrow(files, chain.back());
        header = overlaid(std::move(header), read_crg_header(chain.back(), bytes));
    }
    CrgData data;
    if (header.options) {
        data.options = read_crg_options(*header.options);
    }
    if (header.modifiers) {
        data.modifiers = read_crg_modifiers(*header.modifiers);
    }
    data.grid = read_crg_grid(header);
    return data;
}

} // namespace driveloop
