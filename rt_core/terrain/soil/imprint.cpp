#include "rt_core/terrain/soil/imprint.h"

namespace driveloop {
namespace {

/// Ground steeper than about 80° holds no soil.
constexpr double least_upright = 0.17;

/// How far along `axis` a point of the tangent plane moves for each m of world x and y.
std::array<double, 2> on_plane(const Vec3& axis, const Vec3& normal) noexcept {
    const double climb = axis.z / std::max(normal.z, least_upright);
    return {axis.x - climb * normal.x, axis.y - climb * normal.y};
}

double inverse_or_huge(double value) noexcept {
    return 1 / (std::abs(value) > 1e-12 ? value : 1e-12);
}

} // namespace

Imprint::Imprint(const SoilField& field, const ContactOutline& outline, double cell) noexcept
    : field_(field), outline_(outline), cursor_(field, cell, outline.centre.z), cell_(cell),
      per_cell_(1 / cell), cell_area_(square(cell) / std::max(outline.axes.z.z, least_upright)),
      per_width_(1 / outline.bearing_width), along_(on_plane(outline.axes.x, outline.axes.z)),
      across_(on_plane(outline.axes.y, outline.axes.z)),
      per_x_{inverse_or_huge(along_[0]), inverse_or_huge(across_[0])},
      reach_{outline.half_length + 0.5 * cell, outline.half_width + 1.5 * cell} {
    const double half_height =
        reach_[0] * std::abs(outline.axes.x.y) + reach_[1] * std::abs(outline.axes.y.y);
    // Also false for a state that is not finite.
    if (norm(outline.centre) + half_height + std::abs(along_[0] + across_[0]) < 1e12 &&
        outline.axes.z.z > least_upright) {
        first_row_ = whole_below((outline.centre.y - half_height) * per_cell_ + 0.5);
        last_row_ = whole_below((outline.centre.y + half_height) * per_cell_ - 0.5);
        field.state.focus = outline.centre;
    }
}

/// The first and last cell of the row that lies `y` m from the centre.
std::array<std::int64_t, 2> Imprint::columns(double y) const noexcept {
    const std::array middle{-along_[1] * y * per_x_[0], -across_[1] * y * per_x_[1]};
    const std::array half{reach_[0] * std::abs(per_x_[0]), reach_[1] * std::abs(per_x_[1])};
    const double low = std::max(middle[0] - half[0], middle[1] - half[1]);
    const double high = std::min(middle[0] + half[0], middle[1] + half[1]);
    if (!(low <= high)) {
        return {0, -1};
    }
    return {whole_below((outline_.centre.x + low) * per_cell_ + 0.5),
            whole_below((outline_.centre.x + high) * per_cell_ - 0.5)};
}

void Imprint::take(const CellPlace& place, double rise, double slope) noexcept {
    SoilState& state = field_.state;
    if (count_ == state.room.touches.size()) {
        ++state.capped;
        return;
    }
    SoilCell& cell = *place.cell;
    const SoilMaterial& material = field_.soil.material(cell.region);
    if (!field_.is_held(cell)) {
        material.begin_contact(cell);
        // Each half of the contact spills to a strip as wide as itself, clear of its own side.
        const double cells = std::copysign(std::min(outline_.half_width * per_cell_, 3e4) + 2, place.across);
        cell.spill = {static_cast<std::int16_t>(whole_below(cells * outline_.axes.y.x + 0.5)),
                      static_cast<std::int16_t>(whole_below(cells * outline_.axes.y.y + 0.5))};
    }
    cell.pressed = state.tick;
    cursor_.disturb();

    const double stiffness =
        cell.hardening * (material.settings().kc * per_width_ + material.settings().kphi);
    const double range = material.elastic_share() * cell.sunk;
    state.room.touches[count_++] = {
        .cell = &cell,
        .material = &material,
        .area = place.share * cell_area_,
        .rise = rise,
        .slope = slope,
        .stiffness = stiffness,
        .elastic_range = range,
        .elastic_stiffness = range > 0 ? material.bearing(stiffness, cell.sunk).pressure / range : 0};
}

SoilLoad Imprint::sum() const noexcept {
    SoilLoad load;
    double squares = 0;
    for (const CellTouch& touch : touches()) {
        const double force = touch.bearing.pressure * touch.area;
        load.force += force;
        squares += force * touch.bearing.pressure;
        load.cohesion += force * touch.material->settings().cohesion;
        load.tan_friction += force * touch.cell->tan_friction;
        load.shear_modulus += force * touch.material->settings().shear_modulus;
    }
    if (!(squares > 0)) {
        return {};
    }
    const double per_force = 1 / load.force;
    return {load.force, square(load.force) / squares, load.cohesion * per_force,
            load.tan_friction * per_force, load.shear_modulus * per_force};
}

SoilLoad Imprint::press(double sliding) noexcept {
    const SoilLoad load = sum();
    if (load.force == 0) {
        return load;
    }
    const StressShares shares = stress_shares(load.area);
    // The surface drags a layer out from under the whole width, and less where cohesion holds the soil.
    const double mean_pressure = load.force / load.area;
    const double length = std::max(load.area / (2 * outline_.half_width), cell_);
    const double digging = sliding / (length * (mean_pressure + load.cohesion));
    for (const CellTouch& touch : touches()) {
        const double pressure = touch.bearing.pressure;
        if (pressure == 0) {
            continue;
        }
        SoilCell& cell = *touch.cell;
        const SoilMaterial& material = *touch.material;
        const double yield = std::max(touch.indentation - touch.elastic_range, 0.0);
        const double dig = material.settings().dig_depth * digging * std::min(pressure, mean_pressure);
        // Each loss is taken as the level shows it after rounding, so that no mass goes astray.
        const auto pressed = static_cast<float>(cell.level - (1 - material.elastic_share()) * yield);
        const auto scraped = static_cast<float>(pressed - dig);
        cell.sunk = static_cast<float>(cell.sunk + yield);
        cell.excess += cell.level - pressed;
        cell.dug += pressed - scraped;
        cell.level = scraped;
        material.compact(cell, pressure, shares);
    }
    return load;
}

SoilLoad press_plate(const SoilField& field, const ContactOutline& outline, double depth) noexcept {
    const SoilMaterial* material = field.material_under(outline.centre);
    if (material == nullptr) {
        return {};
    }
    Imprint imprint(field, outline, material->settings().cell);
    imprint.scan([&](const CellPlace& place) {
        if (place.share > 0 && place.cell->region != SoilCell::hard && place.cell->level + depth > 0) {
            imprint.take(place, 0, 0);
        }
    });
    for (CellTouch& touch : imprint.touches()) {
        touch.indent(touch.cell->level + depth);
    }
    return imprint.press(0);
}

} // namespace driveloop
