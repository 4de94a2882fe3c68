#include "config/reader/ground/ground_parts.h"
#include "config/reader/ground/road_bed.h"
#include "config/reader/ground/soil_reader.h"
#include "config/reader/world_reader.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr std::size_t most_of_a_kind = 2000;

struct LayerKind {
    std::string_view table;
    LayerReader read = nullptr;
    PlacedLayer (*read_over)(const Section&, RoadBed&) = nullptr; ///< in its place
    bool hard = false;                                            ///< as in PlacedLayer
};

/// From the bottom up.
constexpr auto layer_kinds = std::to_array<LayerKind>({
    {"height_map", read_height_map},
    {"survey", read_survey_points},
    {"hills", read_hills},
    {"slope", read_slope},
    {"side_slope", read_side_slope},
    {"road", nullptr, read_road, true},
    {"crg", read_crg, nullptr, true},
    {"rough", read_rough},
    {"step", read_step, nullptr, true},
    {"ramp", read_ramp},
    {"bump", read_bump},
    {"kerb", read_kerb, nullptr, true},
    {"half_round", read_half_round, nullptr, true},
    {"ditch", read_ditch},
    {"pothole", read_pothole},
    {"mesh", read_mesh},
});

/// Calls read(name, section) for each [table.NAME].
template <typename Read>
void for_each_named(const Section& ground, std::string_view table, Read read) {
    const Section all = ground.section(table);
    for (const std::string& name : all.keys()) {
        read(name, all.section(name));
    }
}

/// Before any is read, which may take long.
void count_tables(const Section& ground) {
    std::vector<std::string_view> tables{"surface_map", "patch"};
    std::ranges::transform(layer_kinds, std::back_inserter(tables), &LayerKind::table);
    for (const std::string_view table : tables) {
        if (ground.section(table).keys().size() > most_of_a_kind) {
            throw BadInput(ground.origin(table),
                           fmt::format("there are more than {} of [{}.NAME]", most_of_a_kind, table),
                           "Join them into a mesh or an image.");
        }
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

void lay_base(const Section& section, GroundSettings& settings) {
    lay(read_base(section), "base", section, settings);
    if (!settings.layers.empty()) {
        const PlacedLayer& base = settings.layers.front();
        const PlanPose own = base.layer->start();
        const PlanPoint place = PlanFrame(base.pose).to_world({own.x, own.y});
        settings.start = {place.x, place.y, base.pose.heading + own.heading};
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
    count_tables(ground);
    check_length_of_roads(ground.section("road"));
    if (ground.has("base")) {
        lay_base(ground.section("base"), settings);
    }
    RoadBed bed(settings.layers);
    for (const LayerKind& kind : layer_kinds) {
        for_each_named(ground, kind.table, [&](const std::string& name, const Section& section) {
            PlacedLayer placed = kind.read ? kind.read(section) : kind.read_over(section, bed);
            placed.hard = kind.hard;
            lay(std::move(placed), fmt::format("{} {}", kind.table, name), section, settings);
        });
    }
    for_each_named(ground, "surface_map", [&](const std::string&, const Section& map) {
        settings.surface_maps.push_back(read_surface_map(map, settings.surfaces));
    });
    for_each_named(ground, "patch",
                   [&](const std::string&, const Section& patch) { read_patch(patch, settings); });
    const double friction_cap = ground.value_or("friction_cap", unlimited, Quantity::number, {0, 3});
    for (Surface& surface : settings.surfaces) {
        surface.friction = std::min(surface.friction, friction_cap);
    }
    read_soil(ground, settings);
    settings.start = read_pose_or(ground.section("start"), settings.start);
    return settings;
}

std::vector<std::string> assumptions_of(const GroundSettings& ground) {
    std::vector<std::string> all;
    for (const PlacedLayer& layer : ground.layers) {
        all.insert(all.end(), layer.assumptions.begin(), layer.assumptions.end());
    }
    return all;
}

std::string summarise(const GroundSettings& ground) {
    std::string text = fmt::format("friction {:g}, grade {:g} % along x and {:g} % along y",
                                   ground.surfaces[0].friction, 100 * ground.grade, 100 * ground.cross_grade);
    for (const PlacedLayer& layer : ground.layers) {
        text += "\n" + layer.summary;
    }
    for (const SoilSettings& soil : ground.soil.regions) {
        text += "\n" + summarise(soil);
    }
    for (const std::string& assumption : assumptions_of(ground)) {
        text += "\n" + assumption;
    }
    return text + fmt::format("\npatches: {}, surface maps: {}, soil regions: {}\n"
                              "starts at x = {:.2f} m, y = {:.2f} m, heading {:g} deg",
                              ground.patches.size(), ground.surface_maps.size(), ground.soil_regions.size(),
                              ground.start.x, ground.start.y, ground.start.heading / degree);
}

} // namespace driveloop
