#include "config/reader/bodies/body_reader.h"

#include "config/reader/bodies/materials.h"
#include "config/reader/bodies/shapes.h"
#include "config/reader/vehicle/parts.h"
#include "config/reader/world_reader.h"
#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr Range world_place{-1e8, 1e8};
constexpr double most_in_a_row = 1000;
constexpr std::size_t most_objects = 4096;       // with the walls
constexpr std::size_t most_wall_pieces = 50'000; // in all the walls of a file

/// A body's materials, for shapes that name none.
struct Coating {
    std::size_t material = MaterialTable::plain;
    std::optional<std::size_t> ground_material;

    [[nodiscard]] Coating changed_by(const Section& section, const MaterialTable& table) const {
        return {choose_material(section, "material", table, material),
                section.has("ground_material") ? choose_material(section, "ground_material", table, material)
                                               : ground_material};
    }
    void apply(BodyShape& shape) const {
        shape.material = material;
        shape.ground_material = ground_material.value_or(material);
    }
};

void read_traits(const Section& section, BodySettings& body) {
    body.impacts = section.flag_or("impacts", body.impacts);
    body.crush_stiffness =
        section.value_or("crush_stiffness", body.crush_stiffness, Quantity::number, {1e-6, 1e6});
    body.max_contacts = static_cast<std::size_t>(
        section.whole_or("max_contacts", static_cast<int>(body.max_contacts), {1, 128}));
    if (body.kind == BodyKind::unit || body.kind == BodyKind::loose) {
        body.linear_damping = section.value_or("linear_damping", 0, Quantity::damping, {0, 1e12});
        body.angular_damping = section.value_or("angular_damping", 0, Quantity::angular_damping, {0, 1e12});
    }
}

std::vector<BodyShape> read_coated_shapes(const Section& owner, const Coating& coating,
                                          const MaterialTable& table) {
    std::vector<BodyShape> shapes = read_body_shapes(owner);
    for (BodyShape& shape : shapes) {
        coating.changed_by(owner.section("shape").section(shape.name), table).apply(shape);
    }
    return shapes;
}

bool has_own_shape(const Section& section) {
    return std::ranges::any_of(std::array{"type", "size", "mesh"},
                               [&](const char* key) { return section.has(key); });
}

/// A body of one shape may have that shape's keys in its own table.
void read_plain_body(const Section& section, const MaterialTable& table, std::size_t material,
                     BodySettings& body) {
    read_traits(section, body);
    const Coating coating = Coating{material}.changed_by(section, table);
    body.shapes = read_coated_shapes(section, coating, table);
    if (body.shapes.empty()) {
        coating.apply(body.shapes.emplace_back(read_body_shape(section)));
    }
}

SleepSettings read_sleep(const Section& section) {
    const SleepSettings usual;
    return {section.flag_or("enabled", usual.enabled),
            section.value_or("speed", usual.speed, Quantity::speed, positive),
            section.value_or("angular_speed", usual.angular_speed, Quantity::angular_speed, positive),
            section.value_or("acceleration", usual.acceleration, Quantity::acceleration, positive),
            section.value_or("angular_acceleration", usual.angular_acceleration, Quantity::angular_accel,
                             positive),
            section.whole_or("steps", usual.steps, {1, 1e6})};
}

void read_mass_and_motion(const Section& object, BodySettings& body) {
    const Checkpoint checkpoint(object);
    const auto vector_or = [&](const char* key, const Vec3& fallback, Quantity quantity, Range range) {
        return object.has(key) ? read_vector(object, key, quantity, range) : fallback;
    };
    body.mass = mass_of_solids(body.shapes, object.value("mass", Quantity::mass, {1e-3, 1e8}));
    body.mass.centre = vector_or("cg", body.mass.centre, Quantity::length, {-1e4, 1e4});
    if (object.has("inertia")) {
        const auto [x, y, z] = read_vector(object, "inertia", Quantity::inertia, {1e-12, 1e15});
        body.mass.inertia = {{x, 0, 0}, {0, y, 0}, {0, 0, z}};
        if (checkpoint.clean() && 2 * std::max({x, y, z}) > (x + y + z) * (1 + 1e-6)) {
            object.refuse("inertia",
                          "no body has this inertia: each moment is at most the sum of the other two",
                          "Give roll, pitch and yaw about its centre of gravity, or leave it to its shapes.");
        }
    }
    body.speeds = stacked(vector_or("velocity", {}, Quantity::speed, {-1000, 1000}),
                          vector_or("angular_velocity", {}, Quantity::angular_speed, {-200, 200}));
    body.sleep = read_sleep(object.section("sleep"));
}

/// Stands the body square on the ground, with its lowest point `height` above it.
void stand_on(const Ground& ground, const PlanPose& pose, double height, BodySettings& body) {
    const GroundPoint below = ground.at(pose.x, pose.y);
    const Mat3 rotation = standing_on(below.normal, pose.heading);
    body.orientation = from_angles(to_angles(rotation));
    body.position = Vec3{pose.x, pose.y, below.height + height} -
                    bounds_of(body.shapes).low.z * below.normal + rotation * body.mass.centre;
    body.move_frame_to(body.mass.centre);
    body.mass.centre = {};
}

std::vector<PlanPoint> read_places(const Section& object) {
    std::vector<PlanPoint> places;
    if (object.has("places")) {
        for (const auto& row :
             object.rows("places", Quantity::length, world_place, {1, most_in_a_row}, {2, 2})) {
            places.push_back({row[0], row[1]});
        }
        return places;
    }
    const PlanPoint first{object.value_or("x", 0, Quantity::length, world_place),
                          object.value_or("y", 0, Quantity::length, world_place)};
    const int count = object.whole_or("count", 1, {1, most_in_a_row});
    const std::vector<double> spacing = count > 1 || object.has("spacing")
                                            ? object.values("spacing", Quantity::length, {-1e4, 1e4}, 2)
                                            : std::vector<double>(2);
    for (int i = 0; i < count; ++i) {
        places.push_back({first.x + i * spacing[0], first.y + i * spacing[1]});
    }
    return places;
}

void read_object(const Section& tables, const std::string& name, const Ground& ground,
                 const MaterialTable& table, std::vector<BodyInFile>& bodies) {
    const Section object = tables.section(name);
    const bool loose = object.has("mass");
    BodySettings body{.kind = loose ? BodyKind::loose : BodyKind::fixed,
                      .impacts = !loose,
                      .crush_stiffness = loose ? 1 : unlimited};
    read_plain_body(object, table, loose ? MaterialTable::plain : MaterialTable::concrete, body);
    if (loose) {
        read_mass_and_motion(object, body);
    }
    const double height = object.value_or("z", 0, Quantity::length, {loose ? 0 : -1e4, 1e4});
    const double heading = object.value_or("heading", 0, Quantity::angle, {-100, 100});
    const bool numbered = object.has("places") || object.has("count");
    int number = 0;
    for (const auto [x, y] : read_places(object)) {
        BodySettings& placed = bodies.emplace_back(body, tables, name).body;
        placed.name = numbered ? fmt::format("object.{}_{}", name, ++number) : "object." + name;
        stand_on(ground, {x, y, heading}, height, placed);
    }
}

/// The feet of a wall: its points, and more between them where the ground is uneven.
std::vector<Vec3> read_wall_line(const Section& wall, const Ground& ground) {
    constexpr double piece = 4; // m
    constexpr double most_pieces = 200;
    std::vector<Vec3> line;
    for (const auto& row : wall.rows("points", Quantity::length, world_place, {2, 1000}, {2, 2})) {
        const Vec3 end{row[0], row[1], 0};
        const Vec3 run = line.empty() ? Vec3{} : end - Vec3{line.back().x, line.back().y, 0};
        if (!line.empty() && (norm(run) < 0.01 || norm(run) > 1e5)) {
            wall.refuse("points",
                        fmt::format("the point [{:g}, {:g}] is {:.3g} m from the one before", end.x, end.y,
                                    norm(run)),
                        "Give points that are from 1 cm to 100 km apart.");
            return {};
        }
        const bool even = ground.is_plane_around(end.x - run.x / 2, end.y - run.y / 2, norm(run) / 2);
        const int pieces =
            even ? 1 : static_cast<int>(std::clamp(std::ceil(norm(run) / piece), 1.0, most_pieces));
        for (int i = pieces - 1; i >= 0; --i) {
            const Vec3 foot = end - (static_cast<double>(i) / pieces) * run;
            line.push_back({foot.x, foot.y, ground.at(foot.x, foot.y).height});
        }
    }
    return line;
}

/// Throws BadInput, since reading on would take memory without bound.
void check_count(const std::vector<BodyInFile>& bodies, const Origin& origin) {
    if (bodies.size() > most_objects) {
        throw BadInput(origin, fmt::format("there are more than {} objects and walls", most_objects),
                       "Give fewer; a body may have several shapes.");
    }
}

/// `pieces` counts those of all the walls so far.
BodySettings read_wall(const Section& wall, const Ground& ground, const MaterialTable& table,
                       std::size_t& pieces) {
    constexpr double footing = 0.5; // m below the ground
    constexpr double in_line = 0.7; // the cosine of the sharpest bend that is a joint, and not a corner
    BodySettings body{.kind = BodyKind::fixed, .crush_stiffness = unlimited};
    read_traits(wall, body);
    const Coating coating{choose_material(wall, "material", table, MaterialTable::concrete)};
    const double height = wall.value_or("height", 2, Quantity::length, {0.01, 1e3});
    const double thickness = wall.value_or("thickness", 0.3, Quantity::length, {0.001, 1e3});
    const std::vector<Vec3> line = read_wall_line(wall, ground);
    pieces += line.size();
    if (pieces > most_wall_pieces) {
        throw BadInput(wall.origin("points"),
                       fmt::format("the walls have more than {} pieces in all", most_wall_pieces),
                       "Make them shorter. On uneven ground a piece is 4 m long.");
    }
    body.position = line.empty() ? Vec3{} : line.front();
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
        const Vec3 run = line[i + 1] - line[i];
        const Vec3 left = normalised(cross(no_rotation.z, run));
        BodyShape piece{.centre = line[i] + 0.5 * run + Vec3{0, 0, (height - footing) / 2} - body.position,
                        .axes = {normalised(run), left, cross(normalised(run), left)},
                        .polyhedron = make_box({norm(run), thickness, height + footing})};
        coating.apply(piece);
        if (i > 0 && dot(piece.axes.x, body.shapes.back().axes.x) > in_line) {
            piece.joined[0] = body.shapes.back().joined[1] = true;
        }
        body.shapes.push_back(std::move(piece));
    }
    return body;
}

} // namespace

std::vector<BodySettings> read_vehicle_bodies(const Section& vehicle, const std::string& name,
                                              const MaterialTable& materials) {
    const std::vector<std::string> names = vehicle.section("unit").keys();
    const Coating of_vehicle =
        Coating{MaterialTable::bodywork}.changed_by(vehicle.section("contact"), materials);
    std::vector<BodySettings> bodies;
    for (const Section& unit : unit_sections(vehicle)) {
        BodySettings body = bodies.empty() ? BodySettings{} : bodies.front();
        body.name = bodies.empty() ? name : name + "." + names[bodies.size() - 1];
        read_traits(unit.section("contact"), body);
        body.shapes =
            read_coated_shapes(unit, of_vehicle.changed_by(unit.section("contact"), materials), materials);
        bodies.push_back(std::move(body));
    }
    return bodies;
}

BodySettings read_animated_body(const Section& animation, const std::string& name,
                                const MaterialTable& materials) {
    BodySettings body{.name = name, .kind = BodyKind::animated, .crush_stiffness = unlimited};
    if (animation.has("vehicle")) {
        const VehicleSettings vehicle = read_vehicle(animation.section("vehicle"));
        const std::vector<BodySettings> units =
            read_vehicle_bodies(animation.section("vehicle"), name, materials);
        if (units.size() > 1) {
            animation.refuse("vehicle", "an animation is one rigid body, and this vehicle has several units",
                             "Give the animation shapes of its own, or make the vehicle an [other.NAME].");
        }
        body = units.front();
        body.kind = BodyKind::animated;
        body.move_frame_to({laden_body(vehicle.unit).centre.x, 0, 0});
    } else if (animation.has("shape") || has_own_shape(animation)) {
        read_plain_body(animation, materials, MaterialTable::bodywork, body);
        // Unless it is told where to be, a shape stands on the ground.
        if (!animation.has("shape") && !animation.has("centre")) {
            body.move_frame_to({0, 0, bounds_of(body.shapes).low.z});
        }
    }
    return body;
}

void read_objects(const Section& file, const Ground& ground, const MaterialTable& materials,
                  std::vector<BodyInFile>& bodies) {
    const Section objects = file.section("object");
    for (const std::string& name : signal_names(objects, "object")) {
        read_object(objects, name, ground, materials, bodies);
        check_count(bodies, objects.origin(name));
    }
    const Section walls = file.section("wall");
    std::size_t pieces = 0;
    for (const std::string& name : walls.keys()) {
        bodies.emplace_back(read_wall(walls.section(name), ground, materials, pieces), walls, name)
            .body.name = "wall." + name;
        check_count(bodies, walls.origin(name));
    }
}

} // namespace driveloop
