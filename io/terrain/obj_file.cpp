#include "io/terrain/obj_file.h"

#include "io/terrain/words.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <sstream>

namespace driveloop {
namespace {

/// tinyobjloader takes a bad number for 0 and skips a bad face, so each line is checked here first, and it is
/// given only sound vertices and faces to cut into triangles.
class CheckedObj {
public:
    explicit CheckedObj(const TextFile& file) : where_{file.name} {
        std::string line;
        for (std::string_view rest = file.text; !rest.empty();) {
            const std::size_t end = std::min(rest.find('\n'), rest.size());
            line += trimmed(rest.substr(0, std::min(end, rest.substr(0, end).find('#'))));
            rest.remove_prefix(std::min(end + 1, rest.size()));
            ++where_.line;
            if (line.ends_with('\\') && !rest.empty()) {
                line.back() = ' ';
            } else {
                take(Words(line));
                line.clear();
            }
        }
        if (triangles_ == 0) {
            throw BadInput({file.name}, "the file has no faces",
                           "Export the mesh as polygons. It may have been cut short.");
        }
        if (highest_ > vertices.size()) {
            throw BadInput(
                {file.name, highest_line_},
                fmt::format("this face uses vertex {}, but the file has {}", highest_, vertices.size()),
                "Export the mesh again.");
        }
    }

    std::vector<Vec3> vertices;
    std::string faces;

private:
    void take(Words words) {
        const std::string_view kind = words.next();
        if (kind == "v") {
            vertices.push_back(
                {coordinate(words.next()), coordinate(words.next()), coordinate(words.next())});
        } else if (kind == "f") {
            take_face(words);
        }
        if (std::max(triangles_, vertices.size() / 3) > most_triangles) {
            throw BadInput(
                where_,
                fmt::format("the mesh is over the limit of {} million triangles", most_triangles / 1'000'000),
                "Decimate it, or export it as a height map.");
        }
    }

    [[nodiscard]] double coordinate(std::string_view word) const {
        const auto value = plain_number(word);
        if (!value || !(std::abs(*value) < 1e12)) {
            throw BadInput(where_,
                           word.empty() ? "this vertex has fewer than three coordinates"
                                        : in_quotes(word) + " is not a coordinate",
                           "Write v, then x, y and z. The file may have been cut short.");
        }
        return *value;
    }

    void take_face(Words words) {
        std::size_t corners = 0;
        faces += 'f';
        for (std::string_view word = words.next(); !word.empty(); word = words.next(), ++corners) {
            const double written = plain_number(word.substr(0, word.find('/'))).value_or(0);
            const double number = written < 0 ? static_cast<double>(vertices.size() + 1) + written : written;
            if (!(number >= 1 && number < 1e15) || number != std::floor(number)) {
                throw BadInput(where_, in_quotes(word) + " is not the number of a vertex",
                               "Vertices count from 1, or back from -1.");
            }
            const auto vertex = static_cast<std::size_t>(number);
            if (vertex > highest_) {
                highest_ = vertex;
                highest_line_ = where_.line;
            }
            faces += ' ' + std::to_string(vertex);
        }
        if (corners < 3 || corners > 10'000) {
            throw BadInput(where_, fmt::format("this face has {} corners", corners),
                           "Give it from 3 to 10000. The file may have been cut short.");
        }
        faces += '\n';
        triangles_ += corners - 2;
    }

    Origin where_;
    std::size_t triangles_ = 0;
    std::size_t highest_ = 0; ///< of the vertex numbers that faces use
    int highest_line_ = 0;
};

} // namespace

TriangleMesh read_obj(TextFile file) {
    CheckedObj checked(file);
    file.text.clear();
    for (const Vec3& vertex : checked.vertices) {
        const Vec3 offset = vertex - checked.vertices[0]; // the library works in single precision
        file.text += fmt::format("v {:.8g} {:.8g} {:.8g}\n", offset.x, offset.y, offset.z);
    }
    std::istringstream text(std::move(file.text += checked.faces));
    tinyobj::attrib_t attributes;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::string warning;
    std::string error;
    if (!tinyobj::LoadObj(&attributes, &shapes, &materials, &warning, &error, &text, nullptr, true, false)) {
        throw BadInput({file.name}, "its faces cannot be cut into triangles: " + error,
                       "Export it as triangles.");
    }
    TriangleMesh mesh{std::move(checked.vertices), {}};
    for (const tinyobj::shape_t& shape : shapes) {
        const auto corner = [&](std::size_t i) {
            return static_cast<std::uint32_t>(shape.mesh.indices[i].vertex_index);
        };
        for (std::size_t i = 0; i + 2 < shape.mesh.indices.size(); i += 3) {
            mesh.triangles.push_back({corner(i), corner(i + 1), corner(i + 2)});
        }
    }
    return mesh;
}

} // namespace driveloop
