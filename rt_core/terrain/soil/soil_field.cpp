#include "rt_core/terrain/soil/soil_field.h"

namespace driveloop {

const SoilMaterial* SoilField::material_under(const Vec3& point) const noexcept {
    const std::optional<std::uint32_t> region = ground.at(point.x, point.y, point.z).soil;
    return region ? &soil.material(*region) : nullptr;
}

void SoilField::smooth_over() const noexcept {
    state.tiles.clear();
    state.capped = 0;
}

bool CellCursor::enter(const TileKey& key, Visit& visit) const noexcept {
    SoilState& state = field_.state;
    TileSlot slot = state.tiles.find(key);
    if (slot == no_tile) {
        slot = state.tiles.claim(key, state.focus, state.tick);
    }
    if (slot == no_tile) {
        ++state.capped;
        return false;
    }
    visit = {key.x, key.y, slot, &state.tiles.change(slot), state.tiles.cells(slot)};
    visit.tile->used = state.tick;
    return true;
}

void CellCursor::make_cell(CellIndex index, const Visit& visit) const noexcept {
    const GroundPoint point = field_.ground.at((static_cast<double>(index.x) + 0.5) * cell_,
                                               (static_cast<double>(index.y) + 0.5) * cell_, height_);
    if (visit.tile->known == 0) {
        visit.tile->height = static_cast<float>(height_);
        visit.tile->slope = {static_cast<float>(-point.normal.x / point.normal.z),
                             static_cast<float>(-point.normal.y / point.normal.z)};
    }
    visit.tile->known |= std::uint64_t{1} << in_tile_;
    const auto region = static_cast<std::uint8_t>(point.soil.value_or(SoilCell::hard));
    visit.cells[in_tile_] =
        point.soil ? field_.soil.material(region).untouched(region) : SoilCell{.region = region};
}

} // namespace driveloop
