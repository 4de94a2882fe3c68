#include "config/reader/bodies/shapes.h"

#include "config/reader/vehicle/parts.h"
#include "io/files/source_files.h"
#include "io/mesh/convex_hull.h"
#include "io/terrain/obj_file.h"
#include "rt_core/math/rotation.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr Range shape_size{0.001, 1e4};
constexpr Range shape_place{-1e4, 1e4};
constexpr std::size_t most_shapes = 32;

/// In the body's frame; none after a problem.
std::vector<Vec3> read_mesh_points(const Section& shape) {
    const double unit = read_length_unit(shape);
    const Mat3 axes = read_mesh_axes(shape);
    const double outermost = shape.value_or("leave_out", 0, Quantity::number, {0, 0.9});
    std::vector<Vec3> points;
    shape.files("mesh", [&](SourceFiles& files) {
        const TriangleMesh mesh = read_obj(files.read_text(files.path(), obj_size_limit));
        std::vector<Vec3> corners;
        Bounds box;
        for (const TriangleMesh::Triangle& triangle : mesh.triangles) {
            for (const std::uint32_t corner : triangle) {
                box.include(corners.emplace_back(unit * transposed_times(axes, mesh.vertices[corner])));
            }
        }
        if (const double reach = norm(box.size()) + norm(box.middle()); !(reach < 500)) {
            throw BadInput(shape.origin("mesh"), fmt::format("{} reaches {:.0f} m", files.path(), reach),
                           "Give the units that it was drawn in, as in units = \"mm\".");
        }
        points = without_outermost(std::move(corners), outermost);
    });
    return points;
}

std::vector<Vec3> read_listed_points(const Section& shape) {
    std::vector<Vec3> points;
    const bool both_sides = shape.flag_or("symmetric", false);
    for (const auto& row : shape.rows("points", Quantity::length, shape_place, {3, 4096}, {3, 3})) {
        points.push_back({row[0], row[1], row[2]});
        if (both_sides) {
            points.push_back({row[0], -row[1], row[2]});
        }
    }
    return points;
}

/// A cone of twelve sides, with its middle at the origin.
std::vector<Vec3> read_cone_points(const Section& shape) {
    constexpr int sides = 12;
    const double radius = shape.value("radius", Quantity::length, shape_size);
    const double top = shape.value_or("top_radius", 0, Quantity::length, {0, shape_size.high});
    const double length = shape.value("length", Quantity::length, shape_size);
    std::vector<Vec3> points;
    for (int side = 0; side < sides; ++side) {
        const auto [sin, cos] = math::sin_cos(2 * math::pi * side / sides);
        points.push_back({radius * cos, radius * sin, -length / 2});
        points.push_back({top * cos, top * sin, length / 2});
    }
    return points;
}

/// Makes the shape the points' box or hull, and gives the middle of their box.
Vec3 fit_points(BodyShape& shape, const Section& section, const std::vector<Vec3>& points, bool as_box) {
    Bounds box;
    for (const Vec3& point : points) {
        box.include(point);
    }
    const auto [length, width, height] = box.size();
    std::optional<Polyhedron> solid;
    if (std::min({length, width, height}) >= shape_size.low) {
        solid = as_box ? make_box(box.size()) : convex_hull(points);
    }
    if (!solid && !points.empty()) {
        section.refuse(section.has("mesh") ? "mesh" : "points", "the points span no volume",
                       "Give points that do not lie in one plane, and check their units.");
    }
    shape.polyhedron = solid.value_or(make_box({1, 1, 1}));
    if (!solid || as_box) {
        return shape.centre = solid ? box.middle() : Vec3{};
    }
    for (const Vec3& vertex : solid->vertices) {
        shape.centre += (1.0 / static_cast<double>(solid->vertices.size())) * vertex;
    }
    for (Vec3& vertex : shape.polyhedron.vertices) {
        vertex -= shape.centre;
    }
    return box.middle();
}

/// Turns a cylinder's or cone's own z onto the axis asked for.
Mat3 read_axis(const Section& shape) {
    const auto [x, y, z] = no_rotation;
    return std::array{Mat3{y, z, x}, Mat3{z, x, y}, no_rotation}.at(shape.choice("axis", {"x", "y", "z"}, 2));
}

enum class ShapeType : std::uint8_t { box, cylinder, sphere, cone, hull };

} // namespace

double read_length_unit(const Section& shape) {
    try {
        return parse_unit(shape.text_or("units", "m"), Quantity::length, shape.origin("units")).to_si(1);
    } catch (const BadInput& error) {
        shape.refuse("units", error);
        return 1;
    }
}

Mat3 read_mesh_axes(const Section& shape) {
    const bool y_up = shape.choice("up", {"z", "y"}, 0) == 1;
    const std::size_t choice = shape.choice("forward", {"x", "y", "z", "-x", "-y", "-z"}, 0);
    const std::array axes{no_rotation.x, no_rotation.y, no_rotation.z};
    const Vec3 up = y_up ? no_rotation.y : no_rotation.z;
    const Vec3 forward = (choice < 3 ? 1.0 : -1.0) * axes.at(choice % 3);
    if (dot(up, forward) != 0) {
        shape.refuse("forward", "forward and up are the same axis of the mesh",
                     "Give the axis that points up, as in up = \"y\", and another for forward.");
        return no_rotation;
    }
    return {forward, cross(up, forward), up};
}

BodyShape read_body_shape(const Section& shape) {
    const auto type =
        static_cast<ShapeType>(shape.choice("type", {"box", "cylinder", "sphere", "cone", "hull"}, 0));
    BodyShape solid;
    Vec3 middle;
    Mat3 axes = no_rotation;
    if (type == ShapeType::sphere || type == ShapeType::cylinder) {
        solid.kind = type == ShapeType::sphere ? ShapeKind::sphere : ShapeKind::cylinder;
        solid.radius = shape.value("radius", Quantity::length, shape_size);
        if (type == ShapeType::cylinder) {
            solid.half_length = shape.value("length", Quantity::length, shape_size) / 2;
            axes = read_axis(shape);
        }
    } else if (type == ShapeType::cone) {
        middle = fit_points(solid, shape, read_cone_points(shape), false);
        axes = read_axis(shape);
    } else if (shape.has("mesh")) {
        middle = fit_points(solid, shape, read_mesh_points(shape), type == ShapeType::box);
    } else if (type == ShapeType::hull) {
        middle = fit_points(solid, shape, read_listed_points(shape), false);
    } else {
        solid.polyhedron = make_box(read_vector(shape, "size", Quantity::length, shape_size));
    }
    if (shape.has("angles")) {
        const Mat3 turn = to_matrix(from_angles(read_vector(shape, "angles", Quantity::angle, {-7, 7})));
        axes = {turn * axes.x, turn * axes.y, turn * axes.z};
    }
    const Vec3 centre =
        shape.has("centre") ? read_vector(shape, "centre", Quantity::length, shape_place) : middle;
    solid.centre = centre + axes * (solid.centre - middle);
    solid.axes = axes;
    return solid;
}

std::vector<BodyShape> read_body_shapes(const Section& body) {
    const Section table = body.section("shape");
    std::vector<BodyShape> shapes;
    for (const std::string& name : table.keys()) {
        shapes.push_back(read_body_shape(table.section(name)));
        shapes.back().name = name;
    }
    if (shapes.size() > most_shapes) {
        body.refuse("shape", fmt::format("there are {} shapes", shapes.size()),
                    fmt::format("Give at most {}; a hull can stand for several.", most_shapes));
    }
    return shapes;
}

} // namespace driveloop
