#include "rt_core/terrain/ground.h"

#include "rt_core/terrain/spline_road.h"

namespace driveloop {
namespace {

std::vector<Footprint> footprints_of(const std::vector<PatchSettings>& patches) {
    std::vector<Footprint> footprints(patches.size());
    std::ranges::transform(patches, footprints.begin(), &PatchSettings::footprint);
    return footprints;
}

bool is_flush(const PlacedLayer& placed) {
    return placed.height == 0 && is_level_road(*placed.layer);
}

} // namespace

/// The layers at one place so far, before the ground's grades tilt them.
struct Ground::Pile {
    double height = 0;
    PlanPoint slope;
    std::size_t surface = 0;
    bool covered = false;
    bool hard = false;
};

Ground::Regions::Regions(const std::vector<Footprint>& footprints) {
    std::vector<PlanBox> boxes;
    boxes.reserve(footprints.size());
    for (const Footprint& footprint : footprints) {
        boxes.push_back(regions.emplace_back(footprint).box());
    }
    tree = BoxTree(boxes);
}

std::optional<std::uint32_t> Ground::Regions::last_at(PlanPoint place) const noexcept {
    std::optional<std::uint32_t> last;
    tree.at(place, [&](std::size_t index) {
        if (regions[index].contains(place)) {
            last = static_cast<std::uint32_t>(index);
        }
    });
    return last;
}

Ground::Ground(const GroundSettings& settings)
    : grade_(settings.grade), cross_grade_(settings.cross_grade),
      plain_(settings.layers.empty() && settings.surface_maps.empty() && settings.patches.empty() &&
             settings.soil_regions.empty()),
      plane_{0, normalised({-grade_, -cross_grade_, 1}), settings.surfaces[0].friction,
             settings.surfaces[0].rolling_resistance},
      surfaces_(settings.surfaces), patches_(footprints_of(settings.patches)), soils_(settings.soil_regions) {
    std::vector<PlanBox> boxes;
    for (const PlacedLayer& placed : settings.layers) {
        const Laid& laid =
            layers_.emplace_back(placed, PlanFrame(placed.pose), placed.layer->extent(), is_flush(placed));
        boxes.push_back(placed.endless ? PlanBox::centred(unlimited, unlimited)
                                       : laid.frame.around(laid.extent));
    }
    layer_tree_ = BoxTree(boxes);
    for (const auto& map : settings.surface_maps) {
        surface_maps_.emplace_back(map, GridLocator(map->grid));
    }
    for (const PatchSettings& patch : settings.patches) {
        patch_surfaces_.push_back(patch.surface);
    }
    for (const SoilSettings& soil : settings.soil.regions) {
        soil_covers_all_.push_back(soil.covers_all);
    }
    soil_covers_all_.resize(settings.soil_regions.size());
}

void Ground::lay(const Laid& laid, PlanPoint place, double z, Pile& pile) noexcept {
    const PlacedLayer& placed = laid.placed;
    const bool adds = placed.laying == Laying::add;
    const double datum = placed.height + (adds ? pile.height : 0);
    const auto [x, y] = laid.frame.to_own(place);
    auto point = laid.extent.contains({x, y}) ? placed.layer->under(x, y, z - datum) : std::nullopt;
    if (!point && placed.endless) {
        point = placed.layer->beyond(x, y);
    }
    if (!point) {
        return;
    }
    const double height = datum + point->height;
    if (placed.laying == Laying::cover &&
        (height < pile.height || (height > z + step_up_reach && !placed.layer->encloses(x, y, z - datum)))) {
        return;
    }
    PlanPoint slope = laid.frame.turned({point->slope_x, point->slope_y});
    if (adds) {
        slope = {slope.x + pile.slope.x, slope.y + pile.slope.y};
    }
    if (point->fade > 0) {
        const PlanPoint fading = laid.frame.turned(point->fade_slope);
        const double gap = pile.height - height;
        pile.slope = {blend(slope.x, pile.slope.x, point->fade) + gap * fading.x,
                      blend(slope.y, pile.slope.y, point->fade) + gap * fading.y};
        pile.height = height + point->fade * gap;
        return;
    }
    pile = {height, slope, placed.surface.value_or(adds ? pile.surface : 0),
            adds ? pile.covered : placed.laying == Laying::cover, placed.hard || (adds && pile.hard)};
}

std::size_t Ground::surface_at(PlanPoint place, std::size_t of_layers) const noexcept {
    if (const auto patch = patches_.last_at(place)) {
        return patch_surfaces_[*patch];
    }
    std::size_t surface = of_layers;
    for (const auto& [map, locator] : surface_maps_) {
        const GridFrame& grid = map->grid;
        if (const PlanPoint cell = locator.cell(map->frame.to_own(place)); grid.cells().contains(cell)) {
            const auto column =
                std::min(static_cast<std::size_t>(std::floor(cell.x + 0.5)), grid.columns - 1);
            const auto row = std::min(static_cast<std::size_t>(std::floor(cell.y + 0.5)), grid.rows - 1);
            surface = map->legend[map->pixels[row * grid.columns + column]].value_or(surface);
        }
    }
    return surface;
}

std::optional<std::uint32_t> Ground::soil_at(PlanPoint place, const Pile& pile) const noexcept {
    const auto soil = pile.covered ? std::nullopt : soils_.last_at(place);
    return soil && pile.hard && !soil_covers_all_[*soil] ? std::nullopt : soil;
}

GroundPoint Ground::layered(double x, double y, double z) const noexcept {
    const PlanPoint place{x, y};
    const double tilt = grade_ * x + cross_grade_ * y;
    Pile pile;
    layer_tree_.at(place, [&](std::size_t index) { lay(layers_[index], place, z - tilt, pile); });
    const bool level = pile.slope.x == 0 && pile.slope.y == 0;
    const std::size_t surface = surface_at(place, pile.surface);
    return {tilt + pile.height,
            level ? plane_.normal : normalised({-grade_ - pile.slope.x, -cross_grade_ - pile.slope.y, 1}),
            surfaces_[surface].friction,
            surfaces_[surface].rolling_resistance,
            static_cast<std::uint32_t>(surface),
            soil_at(place, pile)};
}

bool Ground::no_layer_near(PlanPoint place, double reach) const noexcept {
    bool none = true;
    layer_tree_.search([&](const PlanBox& box) { return none && box.contains(place, reach); },
                       [&](std::size_t index) {
                           const Laid& laid = layers_[index];
                           const PlanPoint own = laid.frame.to_own(place);
                           const bool near = !laid.flush && (laid.placed.endless ||
                                                             (laid.extent.contains(own, reach) &&
                                                              laid.placed.layer->comes_near(own, reach)));
                           none = none && !near;
                       });
    return none;
}

} // namespace driveloop
