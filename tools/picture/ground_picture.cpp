#include "tools/picture/ground_picture.h"

#include "io/terrain/png_image.h"

namespace driveloop {
namespace {

constexpr double endless = 1e7;   ///< m: what is longer than this has no end to show
constexpr double least_side = 20; ///< m

/// Takes in a box of some frame, without the ends that it does not have.
void include_ends(PlanBox& area, const PlanFrame& frame, const PlanBox& own) {
    const auto end = [](double value, double other) {
        return std::abs(value - other) < endless || std::abs(value) < endless ? value : 0;
    };
    area.include(frame.around({{end(own.low.x, own.high.x), end(own.low.y, own.high.y)},
                               {end(own.high.x, own.low.x), end(own.high.y, own.low.y)}}));
}

void include_footprint(PlanBox& area, const Footprint& footprint) {
    if (footprint.corners.empty()) {
        include_ends(area, PlanFrame({footprint.x, footprint.y, footprint.heading}),
                     PlanBox::centred(footprint.length, footprint.width));
    } else {
        area.include(PlanRegion(footprint).box());
    }
}

/// 1 on level ground. The square root makes gentle slopes show beside steep ones.
double brightness(double slope_x, double slope_y) {
    const Vec3 light = normalised({-1, 1, 1.2});
    const double change = dot(normalised({-slope_x, -slope_y, 1}), light) / light.z - 1;
    return 1 + 0.6 * change / std::sqrt(std::abs(change) + 0.05);
}

} // namespace

PlanBox area_of_interest(const GroundSettings& ground) {
    PlanBox area;
    area.include(PlanPoint{ground.start.x, ground.start.y});
    for (const PlacedLayer& placed : ground.layers) {
        include_ends(area, PlanFrame(placed.pose), placed.layer->extent());
    }
    for (const auto& map : ground.surface_maps) {
        area.include(map->frame.around(map->grid.extent()));
    }
    for (const PatchSettings& patch : ground.patches) {
        include_footprint(area, patch.footprint);
    }
    for (const Footprint& soil : ground.soil_regions) {
        include_footprint(area, soil);
    }
    const double longer = std::max(area.length(), area.width());
    const double side = longer < 1 ? least_side : longer / 10;
    area.include(PlanFrame({area.centre().x, area.centre().y}).around(PlanBox::centred(side, side)));
    return area.widened(0.02 * longer);
}

GridFrame picture_grid(const PlanBox& area, std::size_t pixels) {
    const double cell = std::max(area.length(), area.width()) / static_cast<double>(pixels);
    const auto count = [&](double side) {
        return static_cast<std::size_t>(std::max(std::round(side / cell), 1.0));
    };
    return {count(area.length()),
            count(area.width()),
            {area.low.x + cell / 2, area.high.y - cell / 2},
            {cell, 0},
            {0, -cell}};
}

GroundLook look_of(const GroundSettings& settings, const GroundPoint& point) {
    if (point.soil) {
        const double shade = 18.0 * (*point.soil % 4);
        return {point.height, {190 - shade, 145 - shade, 90 - shade}};
    }
    GroundLook look{point.height};
    std::ranges::copy(settings.surfaces[point.surface].colour, look.colour.begin());
    return look;
}

std::string draw_ground(const GridFrame& grid, const std::function<GroundLook(PlanPoint)>& look,
                        bool tinted) {
    // Slopes come from neighbouring pixels, so that an upright face shows too; hence one more row and column.
    const std::size_t stride = grid.columns + 1;
    std::vector<GroundLook> looks;
    looks.reserve(stride * (grid.rows + 1));
    for (std::size_t row = 0; row <= grid.rows; ++row) {
        for (std::size_t column = 0; column < stride; ++column) {
            looks.push_back(look(grid.place(static_cast<double>(column), static_cast<double>(row))));
        }
    }
    const auto [lowest, highest] = std::ranges::minmax(looks, {}, &GroundLook::height);
    const double middle = (lowest.height + highest.height) / 2;
    const double span = std::max(highest.height - lowest.height, 1.0);
    std::vector<std::uint8_t> rgb;
    for (std::size_t row = 0; row < grid.rows; ++row) {
        for (std::size_t i = row * stride; i < row * stride + grid.columns; ++i) {
            const double height = looks[i].height;
            const double light = brightness((looks[i + 1].height - height) / grid.by_column.x,
                                            (looks[i + stride].height - height) / grid.by_row.y) *
                                 (tinted ? 1 + 0.3 * (height - middle) / span : 1);
            for (const double channel : looks[i].colour) {
                rgb.push_back(static_cast<std::uint8_t>(std::clamp(std::round(channel * light), 0.0, 255.0)));
            }
        }
    }
    return encode_png(grid.columns, grid.rows, rgb);
}

} // namespace driveloop
