#include "config/reader/ground/ground_parts.h"
#include "io/crg/crg_file.h"
#include "rt_core/terrain/crg/crg_road.h"
#include "rt_core/terrain/rough_road.h"

#include <fmt/core.h>

// Measured and standard roads.
namespace driveloop {

PlacedLayer read_crg(const Section& section) {
    PlacedLayer placed;
    section.files("file", [&](SourceFiles& files) {
        const auto road = std::make_shared<const CrgRoad>(read_crg_file(files));
        const CrgGrid& grid = road->grid();
        placed.summary =
            fmt::format("OpenCRG road, {:g} m long and {:g} m wide, {} by {} heights", road->length(),
                        grid.v.back() - grid.v.front(), grid.headings.size(), grid.v.size());
        placed.layer = road;
    });
    return placed;
}

PlacedLayer read_rough(const Section& section) {
    const std::vector<std::string> classes{"A", "B", "C", "D", "E", "F", "G", "H"};
    const std::size_t road_class = section.choice("class", classes);
    RoughRoadSettings settings{.density = iso_8608_density(road_class)};
    settings.seed = static_cast<std::uint64_t>(section.whole_or("seed", 1, not_negative));
    settings.length = section.value_or("length", settings.length, Quantity::length, size_range);
    settings.width = section.value_or("width", settings.width, Quantity::length, size_range);
    settings.run_in = section.value_or("run_in", settings.run_in, Quantity::length, {0, size_range.high});
    return {.layer = std::make_shared<const RoughRoad>(settings),
            .laying = Laying::add,
            .summary = fmt::format("ISO 8608 class {}, seed {}", classes[road_class], settings.seed)};
}

} // namespace driveloop
