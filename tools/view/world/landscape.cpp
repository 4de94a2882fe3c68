#include "tools/view/world/landscape.h"

#include "io/terrain/png_image.h"
#include "rt_core/terrain/spline_road.h"

namespace driveloop {
namespace {

/// A surface's colour is chosen for maps. These are the built-in ones as they look in daylight.
constexpr auto in_daylight = std::to_array<std::pair<Srgb, Finish>>({
    {{140, 140, 145}, {{92, 92, 94}, Sheen::matt, Grain::paved}},
    {{85, 100, 125}, {{56, 60, 68}, Sheen::matt, Grain::paved}},
    {{205, 200, 190}, {{160, 156, 146}, Sheen::matt, Grain::paved}},
    {{190, 165, 125}, {{146, 131, 106}, Sheen::matt, Grain::loose}},
    {{135, 150, 95}, {{88, 110, 52}, Sheen::matt, Grain::grass}},
    {{250, 250, 255}, {{225, 228, 234}, Sheen::matt, Grain::paved}},
    {{165, 220, 240}, {{160, 180, 192}, Sheen::matt, Grain::paved}},
});

Finish finish_of(const Surface& surface) {
    if (const auto* known = std::ranges::find(in_daylight, surface.colour, &std::pair<Srgb, Finish>::first);
        known != in_daylight.end()) {
        return known->second;
    }
    const auto [red, green, blue] = surface.colour;
    Finish finish{.alpha = green > red && green > blue + 20   ? Grain::grass
                           : surface.rolling_resistance > 1.2 ? Grain::loose
                                                              : Grain::paved};
    std::ranges::transform(surface.colour, finish.colour.begin(),
                           [](std::uint8_t part) { return static_cast<std::uint8_t>(0.76 * part); });
    return finish;
}

/// By what the soil is: light as snow, without cohesion as sand, or a loam that darkens towards clay.
Finish finish_of(const SoilSettings& soil) {
    const Srgb colour = soil.density < 700                  ? Srgb{222, 226, 233}
                        : soil.friction_angle < 20 * degree ? Srgb{92, 72, 54}
                        : soil.cohesion < 1200              ? Srgb{178, 154, 112}
                                                            : Srgb{122, 98, 70};
    return {colour, Sheen::matt, Grain::loose};
}

GroundSettings bare(GroundSettings settings) {
    std::erase_if(settings.layers, Landscape::is_drawn_apart);
    return settings;
}

} // namespace

Landscape::Landscape(const GroundSettings& settings, std::vector<AerialImage> aerials)
    : whole_(settings), terrain_(bare(settings)), surfaces_(settings.surfaces.size()),
      aerials_(std::move(aerials)) {
    for (const Surface& surface : settings.surfaces) {
        finishes_.push_back(finish_of(surface));
    }
    for (const SoilSettings& soil : settings.soil.regions) {
        finishes_.push_back(finish_of(soil));
    }
    // Paving with no road on it gets joints, to judge speed by.
    const auto is_road = [](const PlacedLayer& placed) { return road_of(*placed.layer).has_value(); };
    const auto is_verge = [&](const PatchSettings& patch) {
        return finishes_[patch.surface].alpha == Grain::grass;
    };
    if (finishes_[0].alpha == Grain::paved && settings.surfaces[0].friction > 0.3 &&
        std::ranges::none_of(settings.layers, is_road) && std::ranges::none_of(settings.patches, is_verge)) {
        finishes_[0].alpha = Grain::apron;
    }
}

bool Landscape::is_kerb(const PlacedLayer& placed) {
    return placed.summary.starts_with("kerb ") &&
           placed.laying == Laying::add; // it begins with its table's name
}

bool Landscape::is_drawn_apart(const PlacedLayer& placed) {
    return is_kerb(placed) || (placed.laying == Laying::cover && !placed.endless &&
                               (mesh_of(*placed.layer) != nullptr || road_of(*placed.layer)));
}

Landscape::Spot Landscape::terrain(PlanPoint place) const {
    const GroundPoint point = terrain_.at(place.x, place.y);
    return {point.height, cover_of(point)};
}

Vec3 Landscape::on_top(PlanPoint place) const {
    return {place.x, place.y, whole_.at(place.x, place.y).height};
}

std::optional<Finish> Landscape::photographed(PlanPoint place) const {
    std::optional<Finish> seen;
    for (const auto& [image, grid, frame] : aerials_) {
        const PlanPoint cell = GridLocator(grid).cell(frame.to_own(place));
        if (!grid.cells().contains(cell)) {
            continue;
        }
        std::array<double, 4> sum{};
        for (const double column : {std::floor(cell.x), std::floor(cell.x) + 1}) {
            for (const double row : {std::floor(cell.y), std::floor(cell.y) + 1}) {
                const auto pixel = image->at(
                    std::min(static_cast<std::size_t>(std::max(row, 0.0)), grid.rows - 1) * grid.columns +
                    std::min(static_cast<std::size_t>(std::max(column, 0.0)), grid.columns - 1));
                const double weight =
                    (1 - std::abs(cell.x - column)) * (1 - std::abs(cell.y - row)) / image->white();
                std::ranges::transform(sum, pixel, sum.begin(),
                                       [&](double all, unsigned part) { return all + weight * part; });
            }
        }
        if (sum[3] > 0.5) {
            const auto byte = [](double share) {
                return static_cast<std::uint8_t>(std::lround(255 * share));
            };
            seen = {{byte(sum[0]), byte(sum[1]), byte(sum[2])}, Sheen::matt, Grain::paved};
        }
    }
    return seen;
}

bool Landscape::has_photograph(const PlanBox& area) const {
    return std::ranges::any_of(aerials_, [&](const AerialImage& aerial) {
        const PlanBox box = aerial.frame.around(aerial.grid.extent());
        return box.low.x < area.high.x && area.low.x < box.high.x && box.low.y < area.high.y &&
               area.low.y < box.high.y;
    });
}

} // namespace driveloop
