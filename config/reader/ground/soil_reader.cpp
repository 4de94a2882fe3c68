#include "config/reader/ground/soil_reader.h"

#include "config/reader/ground/ground_parts.h"
#include "config/reader/shipped.h"
#include "io/text/csv_table.h"
#include "rt_core/contact/wheel_on_soil.h"
#include "rt_core/terrain/soil/soil.h"

#include <fmt/format.h>

#include <filesystem>

namespace driveloop {
namespace {

/// A figure that a soil has from the library, unless its table gives it.
struct Figure {
    std::string_view key;
    double SoilSettings::* value;
    Quantity quantity;
    Range range;
};

constexpr auto figures = std::to_array<Figure>({
    {"exponent", &SoilSettings::exponent, Quantity::number, {0.05, 4}},
    {"kc", &SoilSettings::kc, Quantity::force, {-1e12, 1e12}},
    {"kphi", &SoilSettings::kphi, Quantity::force, {-1e12, 1e12}},
    {"cohesion", &SoilSettings::cohesion, Quantity::pressure, {0, 1e7}},
    {"friction_angle", &SoilSettings::friction_angle, Quantity::angle, {0, 60 * degree}},
    {"shear_modulus", &SoilSettings::shear_modulus, Quantity::length, {1e-4, 1}},
    {"density", &SoilSettings::density, Quantity::density, {10, 1e4}},
});

/// Throws BadInput.
std::vector<SoilSettings> parse_library(const TextFile& file) {
    const CsvTable table(file);
    const auto column = [&](std::string_view name) {
        if (const auto found = table.find({std::string(name)})) {
            return *found;
        }
        throw BadInput(table.header_origin(), fmt::format("the soils have no column {}", name),
                       "Add it, as in the shipped soils/soils.csv.");
    };
    std::vector<SoilSettings> soils(table.rows());
    const CsvColumn names = column("name");
    for (const Figure& figure : figures) {
        Problems problems;
        const std::vector<double> values = table.values(column(figure.key), figure.quantity, problems);
        problems.throw_if_any();
        for (std::size_t row = 0; row < soils.size(); ++row) {
            soils[row].name = table.cell(row, names);
            soils[row].*figure.value = within(figure.range, values[row], figure.quantity, table.origin(row));
        }
    }
    return soils;
}

/// The document carries the library, so that a recording replays whatever becomes of the shipped one.
std::vector<SoilSettings> read_library(const Section& ground) {
    try {
        const auto file =
            ground.file_or("soil_library", std::filesystem::absolute(shipped_folder() + "/soils/soils.csv"));
        return file ? parse_library(*file) : std::vector<SoilSettings>();
    } catch (const BadInput& error) {
        ground.refuse("soil_library", error);
        return {};
    }
}

CompactionSettings read_compaction(const Section& section) {
    CompactionSettings law;
    const auto read = [&](std::string_view key, double& value, Range range,
                          Quantity quantity = Quantity::number) {
        value = section.value_or(key, value, quantity, range);
    };
    read("swell", law.swell, {1, 3});
    read("max", law.most, {1, 5});
    read("initial", law.initial, {1 / law.swell, law.most});
    read("porosity", law.porosity, fraction);
    read("compression_index", law.compression_index, {0, 2});
    read("preconsolidation", law.preconsolidation, {100, 1e8}, Quantity::pressure);
    read("time", law.time, positive, Quantity::time);
    read("stress_cutoff", law.stress_cutoff, fraction);
    read("hardening", law.hardening, {0, 100});
    read("hardening_exponent", law.hardening_exponent, {0.1, 4});
    read("dilatancy", law.dilatancy, {0, math::pi}, Quantity::angle);
    read("critical", law.critical, {0.3, 5});
    read("repose_rate", law.repose_rate, {0, 20});
    return law;
}

SoilSettings read_material(const Section& section, const std::vector<SoilSettings>& library) {
    const bool named = section.has("type");
    SoilSettings soil;
    if (named && !library.empty()) {
        std::vector<std::string> names;
        std::ranges::transform(library, std::back_inserter(names), &SoilSettings::name);
        soil = library[section.choice("type", names)];
    } else if (named) {
        static_cast<void>(section.text("type")); // the library's problem has been reported
    } else if (std::ranges::none_of(figures, [&](const Figure& figure) { return section.has(figure.key); })) {
        section.refuse("type", "the soil has no type, and no figures of its own",
                       "Add a named soil, such as type = \"dry_sand\".");
        return soil;
    }
    for (const auto& [key, value, quantity, range] : figures) {
        soil.*value = named || key == "density" ? section.value_or(key, soil.*value, quantity, range)
                                                : section.value(key, quantity, range);
    }
    return soil;
}

SoilSettings read_region(const Section& section, const std::vector<SoilSettings>& library) {
    const std::size_t problems = section.problem_count();
    SoilSettings soil = read_material(section, library);
    if (section.problem_count() == problems && !library.empty() && soil.kc <= 0 && soil.kphi <= 0) {
        section.refuse("kphi", "the soil's stiffness kc / b + kphi is not positive at any width b",
                       "Make kc or kphi positive.");
    }
    soil.cell = section.value_or("cell", soil.cell, Quantity::length, {0.001, 0.5});
    soil.depth = section.value_or("depth", soil.depth, Quantity::length, {0.001, 10});
    soil.unloading_ratio =
        section.value_or("unloading_ratio", soil.unloading_ratio, Quantity::number, {4, 1000});
    soil.covers_all = section.flag_or("covers_all", soil.covers_all);
    soil.rebound = section.flag_or("rebound", soil.rebound);
    soil.bulldozing = section.flag_or("bulldozing", soil.bulldozing);
    soil.dig_depth = section.value_or("dig_depth", soil.dig_depth, Quantity::length, {0, 0.05});
    soil.compaction = read_compaction(section.section("compaction"));
    return soil;
}

Footprint read_extent(const Section& section) {
    const bool placed = std::ranges::any_of(std::array{"x", "y", "length", "width", "heading", "corners"},
                                            [&](const char* key) { return section.has(key); });
    return placed ? read_footprint(section) : Footprint{.length = unlimited, .width = unlimited};
}

/// Gives whether the tyre can run on the soil.
bool check_wheel(const Section& section, const SoilSettings& soil, const TyreSettings& tyre,
                 std::size_t axle) {
    if (soil.stiffness(tyre.width) <= 0) {
        section.refuse(
            section.has("kc") ? "kc" : "type",
            fmt::format("the soil's stiffness kc / b + kphi is {:.4g} kN/m^(n+2), and so not positive, "
                        "at the width b = {:g} m of axle {}'s wheels",
                        soil.stiffness(tyre.width) / 1e3, tyre.width, axle + 1),
            fmt::format("These figures hold only for wheels {} than {:.3g} m: use another soil.",
                        soil.kc < 0 ? "wider" : "narrower", -soil.kc / soil.kphi));
        return false;
    }
    if (const double cells = contact_cells(tyre, soil.cell); cells > most_contact_cells) {
        section.refuse("cell",
                       fmt::format("a wheel of axle {} would cover {:.0f} cells, and the most is {}",
                                   axle + 1, cells, most_contact_cells),
                       fmt::format("Make the cells at least {:.2g} m.",
                                   1.1 * soil.cell * std::sqrt(cells / most_contact_cells)));
        return false;
    }
    if (const double most = std::min(tyre.width, tyre.radius / 3); soil.cell > most) {
        section.refuse(
            "cell",
            fmt::format("cells of {:g} m are too coarse to carry axle {}'s wheels", soil.cell, axle + 1),
            fmt::format("Make them at most {:.3g} m: the wheel's width, or a third of its radius.", most));
        return false;
    }
    return true;
}

} // namespace

void read_soil(const Section& ground, GroundSettings& settings) {
    settings.soil.tiles = static_cast<std::size_t>(
        ground.whole_or("soil_tiles", static_cast<int>(settings.soil.tiles), {64, 262144}));
    const std::vector<std::string> names = ground.section("soil").keys();
    if (names.empty() && !ground.has("soil_library")) {
        return;
    }
    if (names.size() > SoilPool::most_regions) {
        ground.refuse("soil", fmt::format("there are more than {} of [soil.NAME]", SoilPool::most_regions),
                      "Join neighbours into one, with corners.");
        return;
    }
    const std::vector<SoilSettings> library = read_library(ground);
    for (const std::string& name : names) {
        const Section section = ground.section("soil").section(name);
        settings.soil_regions.push_back(read_extent(section));
        settings.soil.regions.push_back(read_region(section, library));
        settings.soil.regions.back().name = name;
    }
}

void check_wheels_on_soil(const Section& ground, const SoilPool& soil,
                          const std::vector<TyreSettings>& tyres) {
    if (ground.problem_count() > 0) {
        return;
    }
    double tiles = 0;
    for (const SoilSettings& region : soil.regions) {
        const Section section = ground.section("soil").section(region.name);
        double under_wheels = 0;
        for (std::size_t axle = 0; axle < tyres.size() && check_wheel(section, region, tyres[axle], axle);
             ++axle) {
            // With room for its berms, at any heading.
            const double side = tile_side * region.cell;
            under_wheels += 2 * (2 * tyres[axle].radius / side + 2) * (2 * tyres[axle].width / side + 2);
        }
        tiles = std::max(tiles, under_wheels);
    }
    if (tiles > static_cast<double>(soil.tiles)) {
        ground.refuse("soil_tiles", fmt::format("{} tiles cannot hold the soil under the wheels", soil.tiles),
                      fmt::format("Give at least {:.0f}, or use larger cells.", std::ceil(tiles)));
    }
}

std::string summarise(const SoilSettings& soil) {
    return fmt::format(
        "soil {}: n {:g}, kc {:g} kN/m^(n+1), kphi {:g} kN/m^(n+2), cohesion {:g} kPa, friction "
        "angle {:g} deg, {:g} m deep, cells of {:g} m, {} roads and obstacles",
        soil.name, soil.exponent, soil.kc / 1e3, soil.kphi / 1e3, soil.cohesion / 1e3,
        soil.friction_angle / degree, soil.depth, soil.cell, soil.covers_all ? "also on" : "not on");
}

} // namespace driveloop
