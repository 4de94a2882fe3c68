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

/// Finds cells on one grid for changing, and makes those that are not there yet.
/// A cell that it has given stays where it is through this tick and the next.
class CellCursor {
public:
    /// `height` is as in Tile.
    CellCursor(const SoilField& field, double cell, double height) noexcept
        : field_(field), cell_(cell), height_(height) {}

    /// Null if the pool has no tile to spare.
    SoilCell* move_to(CellIndex index) noexcept {
        if (index.x >> tile_shift != key_.x || index.y >> tile_shift != key_.y || tile_ == nullptr) {
            enter(index.tile(cell_));
            if (tile_ == nullptr) {
                return nullptr;
            }
        }
        in_tile_ = index.in_tile();
        if ((tile_->known >> in_tile_ & 1U) == 0) {
            make_cell(index);
        }
        return &cells_[in_tile_];
    }
    /// Notes that the cell last given may have soil to move.
    void disturb() noexcept {
        tile_->restless |= std::uint64_t{1} << in_tile_;
        if (!tile_->queued) {
            field_.state.tiles.enqueue(slot_);
        }
    }

private:
    void enter(const TileKey& key) noexcept;
    void make_cell(CellIndex index) noexcept;

    SoilField field_;
    double cell_;
    double height_;
    TileKey key_;
    TileSlot slot_ = no_tile;
    Tile* tile_ = nullptr;
    SoilCell* cells_ = nullptr;
    unsigned in_tile_ = 0;
};

} // namespace driveloop
