#include "config/reader/appearance/body_model.h"

#include "config/reader/bodies/shapes.h"
#include "config/reader/vehicle/parts.h"
#include "io/files/source_files.h"
#include "io/terrain/obj_file.h"
#include "io/terrain/words.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

namespace driveloop {
namespace {

constexpr double farthest_vertex = 100; ///< m

using Finishes = std::map<std::string, BodyModel::Finish, std::less<>>;

/// Calls visit(the first word, the rest) for each line, without its comment and with its continuations.
template <typename Visit>
void for_each_statement(const TextFile& file, Visit visit) {
    const std::string continued = replaced(file.text, "\\\n", " ");
    for (std::string_view rest = continued; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        const std::string_view text = trimmed(line.substr(0, line.find('#')));
        const std::size_t end = std::min(text.find_first_of(" \t"), text.size());
        visit(lower_case(text.substr(0, end)), trimmed(text.substr(end)));
    }
}

/// An MTL file's colours are linear.
std::uint8_t to_srgb(std::string_view word) {
    const double linear = clamp01(plain_number(word).value_or(0.5));
    return static_cast<std::uint8_t>(std::lround(255 * std::pow(linear, 1 / 2.2)));
}

void read_mtl(const TextFile& file, Finishes& finishes) {
    std::string name;
    for_each_statement(file, [&](std::string_view kind, std::string_view rest) {
        Words words(rest);
        if (kind == "newmtl") {
            name = rest;
        } else if (kind == "kd") {
            finishes[name].colour = Srgb{to_srgb(words.next()), to_srgb(words.next()), to_srgb(words.next())};
        } else if (kind == "d") {
            finishes[name].glass = plain_number(words.next()).value_or(1) < 1;
        }
    });
}

/// read_obj() makes n − 2 triangles of a face with n corners, in the file's order.
std::vector<BodyModel::Finish> finishes_of(const TextFile& obj, SourceFiles& files) {
    constexpr std::size_t most_libraries = 256; // faces of any further one get the body's own colour
    std::set<std::string> libraries;
    Finishes known;
    BodyModel::Finish current;
    std::vector<BodyModel::Finish> finishes;
    for_each_statement(obj, [&](std::string_view kind, std::string_view rest) {
        if (kind == "mtllib") {
            const std::string path = std::filesystem::path(files.path()).parent_path() / rest;
            if (libraries.size() < most_libraries && libraries.insert(path).second && files.exists(path)) {
                read_mtl(files.read_text(path, 16 * mebibyte), known);
            }
        } else if (kind == "usemtl") {
            const auto found = known.find(rest);
            current = found == known.end() ? BodyModel::Finish{} : found->second;
        } else if (kind == "f") {
            Words words(rest);
            for (int corner = 0; !words.next().empty(); ++corner) {
                finishes.resize(finishes.size() + (corner >= 2 ? 1 : 0), current);
            }
        }
    });
    return finishes;
}

} // namespace

std::shared_ptr<const BodyModel> read_body_model(const Section& look) {
    const double unit = read_length_unit(look);
    const Mat3 axes = read_mesh_axes(look);
    const Vec3 offset =
        look.has("offset") ? read_vector(look, "offset", Quantity::length, {-100, 100}) : Vec3{};
    std::shared_ptr<BodyModel> model;
    look.files("mesh", [&](SourceFiles& files) {
        const TextFile obj = files.read_text(files.path(), obj_size_limit);
        BodyModel read{read_obj(obj), finishes_of(obj, files)};
        read.finishes.resize(read.mesh.triangles.size());
        for (Vec3& vertex : read.mesh.vertices) {
            vertex = unit * transposed_times(axes, vertex) + offset;
            if (norm(vertex) > farthest_vertex) {
                throw BadInput(look.origin("mesh"),
                               fmt::format("{} reaches {:.0f} m", files.path(), norm(vertex)),
                               "Give the units that it was drawn in, as in units = \"mm\".");
            }
        }
        model = std::make_shared<BodyModel>(std::move(read));
    });
    return model;
}

} // namespace driveloop
