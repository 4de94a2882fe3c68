#pragma once

#include "rt_core/terrain/soil/tile_pool.h"

namespace driveloop {

/// A pool's tiles at one moment. It shares with an earlier one every tile that has not changed since, so a
/// row of them holds each state of a tile once.
class SavedTiles {
public:
    SavedTiles() = default;
    /// It allocates, so it is not for the tick. `earlier` may be empty, or of another pool.
    SavedTiles(const TilePool& pool, const SavedTiles& earlier);

    /// Copies the tiles that differ into a pool of the same size, and gives their number. It allocates
    /// nothing.
    std::size_t restore(TilePool& pool) const noexcept;

    /// What it took in memory, beyond what it shares with the earlier one.
    [[nodiscard]] std::size_t own_bytes() const noexcept { return own_bytes_; }

private:
    struct SavedGroup;

    [[nodiscard]] std::shared_ptr<const SavedGroup> save(const TilePool& pool, TileSlot group,
                                                         const SavedGroup* earlier);

    std::vector<std::shared_ptr<const SavedGroup>> groups_; ///< null for one that was never used
    TilePool::Counts counts_;
    std::size_t own_bytes_ = 0;
};

} // namespace driveloop
