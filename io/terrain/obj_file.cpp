#include "io/terrain/obj_file.h"

#include "io/terrain/words.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <span>

namespace driveloop {
namespace {

constexpr std::size_t most_vertices = 8'000'000;
constexpr std::size_t most_corners = 1000;
constexpr std::int64_t most_turns = 100'000'000; // tried in a file; a face may take the cube of its corners

/// Cuts a polygon, which may be concave, into triangles by clipping its ears. It gives up when `turns_left`
/// falls below 0.
void add_polygon(std::vector<std::uint32_t> ring, TriangleMesh& mesh, std::int64_t& turns_left) {
    Vec3 normal;
    for (std::size_t i = 2; i < ring.size(); ++i) {
        normal += mesh.area({ring[0], ring[i - 1], ring[i]});
    }
    const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        --turns_left;
        return dot(normal, mesh.area({a, b, c}));
    };
    const auto is_ear = [&](const TriangleMesh::Triangle& ear) {
        return turn(ear[0], ear[1], ear[2]) > 0 && std::ranges::none_of(ring, [&](std::uint32_t other) {
                   return std::ranges::count(ear, other) == 0 && turn(ear[0], ear[1], other) > 0 &&
                          turn(ear[1], ear[2], other) > 0 && turn(ear[2], ear[0], other) >= 0;
               });
    };
    std::size_t tip = 1;
    for (std::size_t tried = 0; ring.size() >= 3 && turns_left >= 0; tip %= ring.size()) {
        const TriangleMesh::Triangle ear{ring[(tip + ring.size() - 1) % ring.size()], ring[tip],
                                         ring[(tip + 1) % ring.size()]};
        // A polygon that crosses itself, or has no area, may have no ear.
        if (ring.size() == 3 || ++tried > ring.size() || is_ear(ear)) {
            mesh.triangles.push_back(ear);
            ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
            tried = 0;
        } else {
            ++tip;
        }
    }
}

/// Debian's tinyobjloader is not used: it takes a bad number for 0, and fills in some concave faces.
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
    std::vector<std::uint32_t> corners;     ///< of every face, end to end
    std::vector<std::size_t> corner_counts; ///< of each face

private:
    void take(Words words) {
        const std::string_view kind = words.next();
        if (kind == "v" || kind == "V") {
            vertices.push_back(
                {coordinate(words.next()), coordinate(words.next()), coordinate(words.next())});
        } else if (kind == "f" || kind == "F") {
            take_face(words);
        }
        if (triangles_ > most_triangles || vertices.size() > most_vertices) {
            throw BadInput(
                where_,
                fmt::format("the mesh is over the limit of {} million triangles or {} million vertices",
                            most_triangles / 1'000'000, most_vertices / 1'000'000),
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
        std::size_t count = 0;
        for (std::string_view word = words.next(); !word.empty() && count <= most_corners;
             word = words.next(), ++count) {
            const double written = plain_number(word.substr(0, word.find('/'))).value_or(0);
            const double number = written < 0 ? static_cast<double>(vertices.size() + 1) + written : written;
            if (number < 1 || number >= 1e15 || number != std::floor(number)) {
                throw BadInput(where_, in_quotes(word) + " is not the number of a vertex",
                               "Vertices count from 1, or back from -1.");
            }
            const auto vertex = static_cast<std::size_t>(number);
            if (vertex > highest_) {
                highest_ = vertex;
                highest_line_ = where_.line;
            }
            corners.push_back(static_cast<std::uint32_t>(vertex - 1));
        }
        if (count < 3 || count > most_corners) {
            throw BadInput(
                where_,
                count < 3 ? fmt::format("this face has {} corners", count) : "this face has too many corners",
                fmt::format("Give it from 3 to {}. The file may have been cut short.", most_corners));
        }
        corner_counts.push_back(count);
        triangles_ += count - 2;
    }

    Origin where_;
    std::size_t triangles_ = 0;
    std::size_t highest_ = 0; ///< of the vertex numbers that faces use
    int highest_line_ = 0;
};

} // namespace

TriangleMesh read_obj(const TextFile& file) {
    CheckedObj checked(file);
    TriangleMesh mesh{std::move(checked.vertices), {}};
    std::span<const std::uint32_t> rest = checked.corners;
    std::int64_t turns_left = most_turns;
    for (const std::size_t count : checked.corner_counts) {
        const auto face = rest.first(count);
        add_polygon({face.begin(), face.end()}, mesh, turns_left);
        if (turns_left < 0) {
            throw BadInput({file.name}, "too many of its faces have very many corners",
                           "Export the mesh as triangles.");
        }
        rest = rest.subspan(count);
    }
    return mesh;
}

} // namespace driveloop
