#pragma once

#include "rt_core/terrain/ground.h"
#include "rt_core/terrain/soil/soil.h"

namespace driveloop {

/// A ground with its soil as it now lies: what anything that presses on soil is handed.
struct SoilField {
    const Ground& ground;
    const Soil& soil;
    SoilState& state;

    /// The soil of the ground's surface at or below a point in the world frame; null on hard ground.
    [[nodiscard]] const SoilMaterial* material_under(const Vec3& point) const noexcept;
    /// Whether something has pressed on the cell, or come within its elastic reach, in this tick or the last.
    [[nodiscard]] bool is_held(const SoilCell& cell) const noexcept { return state.tick - cell.pressed <= 1; }
    /// Forgets all that has happened.
    void smooth_over() const noexcept;
};

/// Finds cells on one grid for changing within one tick, and makes those that are not there yet.
/// A cell that it has given stays where it is through this tick and the next.
class CellCursor {
public:
    /// `height` is as in Tile.
    CellCursor(const SoilField& field, double cell, double height) noexcept
        : field_(field), cell_(cell), height_(height) {}

    /// Null if the pool has no tile to spare.
    SoilCell* move_to(CellIndex index) noexcept {
        const TileKey key = index.tile(cell_);
        visit_ = static_cast<std::size_t>((key.x & 3) | (key.y & 1) << 2);
        Visit& visit = visits_[visit_];
        if ((key.x != visit.x || key.y != visit.y || visit.tile == nullptr) && !enter(key, visit)) {
            return nullptr;
        }
        return &move_in_tile(index);
    }
    /// To a cell in the same tile as the one last given.
    SoilCell& move_in_tile(CellIndex index) noexcept {
        const Visit& visit = visits_[visit_];
        in_tile_ = index.in_tile();
        if ((visit.tile->known >> in_tile_ & 1U) == 0) {
            make_cell(index, visit);
        }
        return visit.cells[in_tile_];
    }
    /// Notes that the cell last given may have soil to move.
    void disturb() noexcept {
        const Visit& visit = visits_[visit_];
        visit.tile->restless |= std::uint64_t{1} << in_tile_;
        if (!visit.tile->queued) {
            field_.state.tiles.enqueue(visit.slot);
        }
    }

private:
    struct Visit {
        std::int64_t x = 0;
        std::int64_t y = 0;
        TileSlot slot = no_tile;
        Tile* tile = nullptr;
        SoilCell* cells = nullptr;
    };

    bool enter(const TileKey& key, Visit& visit) const noexcept;
    void make_cell(CellIndex index, const Visit& visit) const noexcept;

    SoilField field_;
    double cell_;
    double height_;
    std::array<Visit, 8> visits_; ///< recent tiles, since each row of a contact crosses the same few
    std::size_t visit_ = 0;
    unsigned in_tile_ = 0;
};

} // namespace driveloop
