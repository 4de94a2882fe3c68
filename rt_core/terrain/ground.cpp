#include "rt_core/terrain/ground.h"

#include <optional>

namespace driveloop {
namespace {

/// The distance from the footprint's near end to the point, or nothing if the point is outside it.
std::optional<double> distance_along(const Footprint& area, math::SinCos heading, double x,
                                     double y) noexcept {
    const double along = (x - area.x) * heading.cos + (y - area.y) * heading.sin;
    const double across = (y - area.y) * heading.cos - (x - area.x) * heading.sin;
    if (2 * std::abs(along) <= area.length && 2 * std::abs(across) <= area.width) {
        return along + area.length / 2;
    }
    return std::nullopt;
}

struct Profile {
    double height = 0;
    double slope = 0;
};

Profile profile(const RiseSettings& rise, double along) noexcept {
    const double length = rise.footprint.length;
    if (rise.shape == RiseSettings::Shape::bump) {
        const double wave_number = 2 * math::pi / length;
        const auto [sin, cos] = math::sin_cos(wave_number * along);
        return {rise.height * (1 - cos) / 2, rise.height * wave_number * sin / 2};
    }
    const double lip = length - rise.back_length;
    const double slope = along <= lip ? rise.height / lip : -rise.height / rise.back_length;
    return {rise.height + slope * (along - lip), slope};
}

} // namespace

Ground::Ground(const GroundSettings& settings)
    : grade_(settings.grade), cross_grade_(settings.cross_grade), friction_(settings.friction),
      plane_normal_(normalised({-grade_, -cross_grade_, 1})) {
    for (const PatchSettings& patch : settings.patches) {
        patches_.push_back({patch, math::sin_cos(patch.footprint.heading)});
    }
    for (const RiseSettings& rise : settings.rises) {
        rises_.push_back({rise, math::sin_cos(rise.footprint.heading)});
    }
}

GroundPoint Ground::at(double x, double y) const noexcept {
    GroundPoint point{grade_ * x + cross_grade_ * y, plane_normal_, friction_};
    for (const auto& [patch, heading] : patches_) {
        if (distance_along(patch.footprint, heading, x, y)) {
            point.friction = patch.friction;
        }
    }
    Vec3 upward{-grade_, -cross_grade_, 1};
    for (const auto& [rise, heading] : rises_) {
        if (const auto along = distance_along(rise.footprint, heading, x, y)) {
            const auto [height, slope] = profile(rise, *along);
            point.height += height;
            upward -= slope * Vec3{heading.cos, heading.sin, 0};
            point.normal = normalised(upward);
        }
    }
    return point;
}

} // namespace driveloop
