#include "rt_core/terrain/soil/soil.h"

namespace driveloop {

Soil::Soil(const SoilPool& settings, double step) : tiles_(settings.tiles), step_(step) {
    for (const SoilSettings& region : settings.regions) {
        materials_.emplace_back(region, step);
    }
}

SoilState Soil::initial_state() const {
    return empty() ? SoilState{}
                   : SoilState{.tiles = TilePool(tiles_), .room = TouchRoom(most_contact_cells)};
}

void Soil::for_each_cell(const SoilState& state, const std::function<void(const SoilSample&)>& visit) {
    for (TileSlot slot = 0; slot < state.tiles.in_use(); ++slot) {
        const Tile& tile = state.tiles.tile(slot);
        const double size = tile.key.cell;
        for (std::uint64_t left = tile.known; left != 0; left &= left - 1) {
            const auto in_tile = static_cast<unsigned>(std::countr_zero(left));
            const SoilCell& cell = state.tiles.cells(slot)[in_tile];
            const auto [x, y] = CellIndex::of(tile.key, in_tile);
            if (cell.region != SoilCell::hard) {
                visit({(static_cast<double>(x) + 0.5) * size, (static_cast<double>(y) + 0.5) * size, size,
                       &cell});
            }
        }
    }
}

const SoilCell* Soil::cell_at(const SoilState& state, double cell, double x, double y) noexcept {
    const CellIndex index{whole_below(x / cell), whole_below(y / cell)};
    const TileSlot slot = state.tiles.in_use() == 0 ? no_tile : state.tiles.find(index.tile(cell));
    const bool known = slot != no_tile && (state.tiles.tile(slot).known >> index.in_tile() & 1U) != 0;
    return known ? &state.tiles.cells(slot)[index.in_tile()] : nullptr;
}

double Soil::gained_mass(const SoilState& state) const {
    double mass = 0;
    for_each_cell(state, [&](const SoilSample& sample) {
        mass += square(sample.size) * materials_[sample.cell->region].gained_mass(*sample.cell);
    });
    return mass;
}

} // namespace driveloop
