#include "rt_core/terrain/soil/saved_tiles.h"

#include <algorithm>
#include <array>

namespace driveloop {

// A tile is found through a bucket in some other group, so most groups that change do so in a bucket alone.
// Their tiles are therefore shared as a whole.
struct SavedTiles::SavedGroup {
    using Cells = std::array<SoilCell, tile_cells>;
    struct Tiles {
        std::array<Tile, TilePool::group_size> heads;
        std::array<std::shared_ptr<const Cells>, TilePool::group_size> cells; ///< null where none is known
    };

    TilePool::Summary summary;
    std::array<TileSlot, TilePool::group_size> buckets{};
    std::shared_ptr<const Tiles> tiles; ///< null if none was ever used

    [[nodiscard]] std::uint64_t stamp(std::size_t tile) const noexcept {
        return tiles ? tiles->heads[tile].stamp : 0;
    }
};

SavedTiles::SavedTiles(const TilePool& pool, const SavedTiles& earlier)
    : groups_(pool.groups_.size()), counts_(pool.counts_), own_bytes_(groups_.size() * sizeof(groups_[0])) {
    const bool alike = earlier.groups_.size() == groups_.size();
    for (TileSlot group = 0; group < groups_.size(); ++group) {
        const SavedGroup* before = alike ? earlier.groups_[group].get() : nullptr;
        if (pool.summaries_[group].stamp != (before ? before->summary.stamp : 0)) {
            groups_[group] = save(pool, group, before);
        } else if (before) {
            groups_[group] = earlier.groups_[group];
        }
    }
}

std::shared_ptr<const SavedTiles::SavedGroup> SavedTiles::save(const TilePool& pool, TileSlot group,
                                                               const SavedGroup* earlier) {
    const TilePool::Group& live = pool.groups_[group];
    const auto saved = std::make_shared<SavedGroup>(pool.summaries_[group], live.buckets,
                                                    earlier ? earlier->tiles : nullptr);
    own_bytes_ += sizeof(SavedGroup);
    std::shared_ptr<SavedGroup::Tiles> tiles;
    for (TileSlot i = 0; i < TilePool::group_size; ++i) {
        if (live.tiles[i].stamp == saved->stamp(i)) {
            continue;
        }
        if (!tiles) {
            tiles = std::make_shared<SavedGroup::Tiles>(saved->tiles ? *saved->tiles : SavedGroup::Tiles{});
            own_bytes_ += sizeof(SavedGroup::Tiles);
        }
        tiles->heads[i] = live.tiles[i];
        tiles->cells[i] = nullptr;
        if (live.tiles[i].known != 0) {
            const auto cells = std::make_shared<SavedGroup::Cells>();
            std::copy_n(pool.cells(group * TilePool::group_size + i), tile_cells, cells->begin());
            tiles->cells[i] = cells;
            own_bytes_ += sizeof(SavedGroup::Cells);
        }
    }
    if (tiles) {
        saved->tiles = tiles;
    }
    return saved;
}

std::size_t SavedTiles::restore(TilePool& pool) const noexcept {
    SavedGroup unused;
    unused.buckets.fill(no_tile);
    std::size_t copied = 0;
    for (TileSlot group = 0; group < groups_.size(); ++group) {
        const SavedGroup& saved = groups_[group] ? *groups_[group] : unused;
        if (pool.summaries_[group].stamp == saved.summary.stamp) {
            continue;
        }
        TilePool::Group& live = pool.groups_[group];
        for (TileSlot i = 0; i < TilePool::group_size; ++i) {
            if (live.tiles[i].stamp == saved.stamp(i)) {
                continue;
            }
            live.tiles[i] = saved.tiles ? saved.tiles->heads[i] : Tile{};
            if (live.tiles[i].known != 0) {
                std::ranges::copy(*saved.tiles->cells[i], pool.cells(group * TilePool::group_size + i));
                ++copied;
            }
        }
        live.buckets = saved.buckets;
        pool.summaries_[group] = saved.summary;
    }
    pool.counts_ = counts_;
    return copied;
}

} // namespace driveloop
