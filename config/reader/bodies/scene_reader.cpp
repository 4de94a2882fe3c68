#include "config/reader/bodies/scene_reader.h"

#include "config/reader/bodies/body_reader.h"
#include "config/reader/bodies/materials.h"
#include "config/reader/ground/soil_reader.h"
#include "config/reader/vehicle/parts.h"
#include "config/reader/world_reader.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <set>

namespace driveloop {
namespace {

constexpr std::size_t most_other_vehicles = 256;
constexpr std::size_t most_overlaps_named = 10;

void read_all_materials(const Section& root, MaterialTable& table) {
    read_materials(root.section("ground"), table);
    for (const char* kind : {"animation", "other"}) {
        for (const std::string& name : root.section(kind).keys()) {
            if (const Section owner = root.section(kind).section(name); owner.has("vehicle")) {
                read_materials(owner.section("vehicle"), table);
            }
        }
    }
    read_materials(root.section("vehicle"), table);
    read_materials(root, table);
}

void read_others(const Section& root, WorldSettings& world) {
    const Section tables = root.section("other");
    if (tables.keys().size() > most_other_vehicles) {
        throw BadInput(root.origin("other"), fmt::format("there are {} other vehicles", tables.keys().size()),
                       fmt::format("Give at most {}.", most_other_vehicles));
    }
    for (const std::string& name : signal_names(tables, "vehicle")) {
        const Section other = tables.section(name);
        const StartSettings start = read_start(other.section("start"), world.ground.start);
        if (!other.has("vehicle")) {
            tables.refuse(name, "other." + name + " has no vehicle", R"(Name one, as in vehicle = "car".)");
            continue;
        }
        const Section vehicle = other.section("vehicle");
        world.others.push_back({name, read_vehicle(vehicle),
                                read_vehicle_bodies(vehicle, "other." + name, world.contact.materials),
                                start});
        check_wheels_on_soil(root.section("ground"), world.ground.soil,
                             axle_tyres(world.others.back().vehicle));
    }
}

std::vector<BodyInFile> read_all_objects(const Section& root, const WorldSettings& world) {
    std::vector<BodyInFile> objects;
    const std::array files{root.section("ground"), root};
    const auto has_some = [](const Section& file) {
        return file.section("object").keys().size() + file.section("wall").keys().size() > 0;
    };
    if (std::ranges::count_if(files, has_some) == 0) {
        return objects;
    }
    const Ground ground(root.problem_count() == 0 ? world.ground : GroundSettings());
    for (const Section& file : files) {
        read_objects(file, ground, world.contact.materials, objects);
    }
    std::set<std::string> names;
    for (const auto& [body, table, key] : objects) {
        if (!names.insert(body.name).second) {
            table.refuse(key, "there is already a body called " + body.name, "Give this one another name.");
        }
    }
    return objects;
}

void refuse_overlaps(const Section& root, const WorldSettings& world,
                     const std::vector<BodyInFile>& objects) {
    const std::shared_ptr<const Model> model = compile(world);
    const std::vector<BodyOverlap> overlaps = starting_overlaps(*model);
    for (const BodyOverlap& overlap :
         std::span(overlaps).first(std::min(overlaps.size(), most_overlaps_named))) {
        const std::string& name = model->scene.bodies()[overlap.second].name;
        const auto object =
            std::ranges::find(objects, name, [](const BodyInFile& each) { return each.body.name; });
        const std::vector<std::string> parts = split(name, '.');
        const bool one_vehicle = overlap.second < model->scene.bodies()[overlap.first].group_end;
        const Section owner =
            parts[0] == "vehicle" ? root.section("vehicle").section("unit") : root.section(parts[0]);
        (object == objects.end() ? owner : object->table)
            .refuse(object == objects.end() ? parts[1] : object->key,
                    fmt::format("{} starts {:.3g} m inside {}", name, overlap.depth,
                                model->scene.bodies()[overlap.first].name),
                    one_vehicle
                        ? "Check the unit's drawbar_length, where it is parked, and the shapes of both."
                        : "Move one of them. A vehicle's start is the place of its centre of gravity.");
    }
}

} // namespace

StartSettings read_start(const Section& start, const PlanPose& usual) {
    return {.x = start.value_or("x", usual.x, Quantity::length, {-1e8, 1e8}),
            .y = start.value_or("y", usual.y, Quantity::length, {-1e8, 1e8}),
            .heading = start.value_or("heading", usual.heading, Quantity::angle, {-100, 100}),
            .speed = start.value_or("speed", 0, Quantity::speed, {-150, 150}),
            .lateral_speed = start.value_or("lateral_speed", 0, Quantity::speed, {-150, 150}),
            .yaw_rate = start.value_or("yaw_rate", 0, Quantity::angular_speed, {-20, 20})};
}

void read_scene(const Section& root, WorldSettings& world) {
    MaterialTable& materials = world.contact.materials;
    read_all_materials(root, materials);
    read_contact_settings(root, world.contact);
    world.bodies = read_vehicle_bodies(root.section("vehicle"), "vehicle", materials);
    read_others(root, world);
    for (AnimationSettings& animation : world.animations) {
        animation.body = read_animated_body(root.section("animation").section(animation.name),
                                            "animation." + animation.name, materials);
    }
    const std::vector<BodyInFile> objects = read_all_objects(root, world);
    for (const BodyInFile& object : objects) {
        world.objects.push_back(object.body);
    }
    if (root.problem_count() == 0 && (world.bodies.size() > 1 || !summarise_scene(world).empty())) {
        refuse_overlaps(root, world, objects);
    }
}

std::string summarise_scene(const WorldSettings& world) {
    const auto loose = std::ranges::count(world.objects, BodyKind::loose, &BodySettings::kind);
    std::vector<std::string> parts;
    for (const auto& [title, count] : {std::pair{"other vehicles", std::ssize(world.others)},
                                       {"animations", std::ssize(world.animations)},
                                       {"loose objects", loose},
                                       {"walls and fixed objects", std::ssize(world.objects) - loose}}) {
        if (count > 0) {
            parts.push_back(fmt::format("{}: {}", title, count));
        }
    }
    return joined(parts);
}

} // namespace driveloop
