#include "config/reader/ground/ground_parts.h"
#include "config/reader/world_reader.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr std::size_t most_of_a_kind = 2000;

struct LayerKind {
    std::string_view table;
    LayerReader read;
};

/// From the bottom up.
constexpr auto layer_kinds = std::to_array<LayerKind>({
    {"hills", read_hills},
    {"slope", read_slope},
    {"side_slope", read_side_slope},
    {"crg", read_crg},
    {"rough", read_rough},
    {"step", read_step},
    {"ramp", read_ramp},
    {"bump", read_bump},
    {"kerb", read_kerb},
    {"half_round", read_half_round},
    {"ditch", read_ditch},
    {"pothole", read_pothole},
});

/// Calls read(name, section) for each [table.NAME].
template <typename Read>
void for_each_named(const Section& ground, std::string_view table, Read read) {
    const Section all = ground.section(table);
    const std::vector<std::string> names = all.keys();
    if (names.size() > most_of_a_kind) {
        ground.refuse(table, fmt::format("there are more than {} of [{}.NAME]", most_of_a_kind, table),
                      "Join them into a mesh or an image.");
        return;
    }
    for (const std::string& name : names) {
        read(name, all.section(name));
    }
}

/// Reads the keys that every layer has, and lays it on the ground.
void lay(PlacedLayer placed, const std::string& title, const Section& section, GroundSettings& settings) {
    placed.pose = read_pose(section);
    placed.height = section.value_or("z", 0, Quantity::length, height_range);
    placed.laying = static_cast<Laying>(
        section.choice("laying", {"replace", "add", "cover"}, static_cast<std::size_t>(placed.laying)));
    placed.surface = read_surface_of(section, settings.surfaces);
    placed.summary = placed.summary.empty() ? title : title + ": " + placed.summary;
    if (placed.layer) {
        settings.layers.push_back(std::move(placed));
    }
}

void read_patch(const Section& patch, GroundSettings& settings) {
    const Footprint footprint = read_footprint(patch);
    if (const auto surface = read_surface_of(patch, settings.surfaces)) {
        settings.patches.push_back({footprint, *surface});
    } else if (!patch.has("surface")) {
        static_cast<void>(patch.value("friction", Quantity::number)); // reports it as missing
    }
}

PlanPose read_pose_or(const Section& section, PlanPose fallback) {
    return {section.value_or("x", fallback.x, Quantity::length, coordinate_range),
            section.value_or("y", fallback.y, Quantity::length, coordinate_range),
            section.value_or("heading", fallback.heading, Quantity::angle, {-100, 100})};
}

} // namespace

PlanPose read_pose(const Section& section) {
    return read_pose_or(section, {});
}

Footprint read_footprint(const Section& area) {
    const PlanPose pose = read_pose(area);
    Footprint footprint{.x = pose.x, .y = pose.y, .heading = pose.heading};
    if (!area.has("corners")) {
        footprint.length = area.value("length", Quantity::length, positive);
        footprint.width = area.value_or("width", unlimited, Quantity::length, positive);
        return footprint;
    }
    for (const std::vector<double>& row :
         area.rows("corners", Quantity::length, coordinate_range, {3, 1000}, {2, 2})) {
        footprint.corners.push_back({row[0], row[1]});
    }
    return footprint;
}

GroundSettings read_ground(const Section& ground) {
    GroundSettings settings;
    settings.grade = ground.value_or("grade", 0, Quantity::number, grade_range);
    settings.cross_grade = ground.value_or("cross_grade", 0, Quantity::number, grade_range);
    settings.air_density = ground.value_or("air_density", settings.air_density, Quantity::density, {0, 10});
    settings.surfaces = read_surfaces(ground);
    for (const LayerKind& kind : layer_kinds) {
        for_each_named(ground, kind.table, [&](const std::string& name, const Section& section) {
            lay(kind.read(section), fmt::format("{} {}", kind.table, name), section, settings);
        });
    }
    for_each_named(ground, "patch",
                   [&](const std::string&, const Section& patch) { read_patch(patch, settings); });
    settings.start = read_pose_or(ground.section("start"), settings.start);
    return settings;
}

std::string summarise(const GroundSettings& ground) {
    std::string text = fmt::format("friction {:g}, grade {:g} % along x and {:g} % along y",
                                   ground.surfaces[0].friction, 100 * ground.grade, 100 * ground.cross_grade);
    for (const PlacedLayer& layer : ground.layers) {
        text += "\n" + layer.summary;
    }
    return text + fmt::format("\npatches: {}, surface maps: {}, soil regions: {}\n"
                              "starts at x = {:.2f} m, y = {:.2f} m, heading {:g} deg",
                              ground.patches.size(), ground.surface_maps.size(), ground.soil_regions.size(),
                              ground.start.x, ground.start.y, ground.start.heading / degree);
}

} // namespace driveloop
