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

void CellCursor::enter(const TileKey& key) noexcept {
    SoilState& state = field_.state;
    key_ = key;
    slot_ = state.tiles.find(key);
    if (slot_ == no_tile) {
        slot_ = state.tiles.claim(key, state.focus, state.tick);
    }
    if (slot_ == no_tile) {
        ++state.capped;
        tile_ = nullptr;
        return;
    }
    tile_ = &state.tiles.change(slot_);
    tile_->used = state.tick;
    cells_ = state.tiles.cells(slot_);
}

void CellCursor::make_cell(CellIndex index) noexcept {
    const GroundPoint point = field_.ground.at((static_cast<double>(index.x) + 0.5) * cell_,
                                               (static_cast<double>(index.y) + 0.5) * cell_, height_);
    if (tile_->known == 0) {
        tile_->height = static_cast<float>(height_);
        tile_->slope = {static_cast<float>(-point.normal.x / point.normal.z),
                        static_cast<float>(-point.normal.y / point.normal.z)};
    }
    tile_->known |= std::uint64_t{1} << in_tile_;
    const auto region = static_cast<std::uint8_t>(point.soil.value_or(SoilCell::hard));
    cells_[in_tile_] =
        point.soil ? field_.soil.material(region).untouched(region) : SoilCell{.region = region};
}

} // namespace driveloop
