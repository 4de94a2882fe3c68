#pragma once

#include "rt_core/math/vec3.h"
#include "rt_core/terrain/soil/soil_cell.h"

#include <memory>
#include <span>
#include <vector>

namespace driveloop {

inline constexpr int tile_shift = 3;
inline constexpr int tile_side = 1 << tile_shift; ///< cells
inline constexpr std::size_t tile_cells = std::size_t{tile_side} * tile_side;

/// A tile's number along world x and y, on the grid of one cell size.
struct TileKey {
    std::int64_t x = 0;
    std::int64_t y = 0;
    double cell = 0; ///< m
    bool operator==(const TileKey&) const = default;
};

using TileSlot = std::uint32_t;
inline constexpr TileSlot no_tile = ~TileSlot{};

/// All of a tile but its cells. The masks have a bit for each cell, row by row.
struct Tile {
    TileKey key;
    std::uint64_t known = 0;      ///< the cells that hold anything
    std::uint64_t restless = 0;   ///< those that may have soil to move
    float height = 0;             ///< m, a little above the ground: which of a bridge's levels it is on
    std::array<float, 2> slope{}; ///< of the undisturbed ground, along world x and y
    std::uint32_t used = 0;       ///< the last tick
    TileSlot next_in_bucket = no_tile;
    TileSlot next_in_queue = no_tile;
    bool queued = false;
    std::uint64_t stamp = 0;
};

/// A fixed number of tiles, found by their place.
///
/// Each change to a tile stamps it, and its group of 64, with a number that no pool has used before. Equal
/// stamps therefore mean equal contents, whatever the two pools' histories, and copying skips them.
class TilePool {
public:
    TilePool() = default;
    /// Reserves at least that many tiles, and touches their memory.
    explicit TilePool(std::size_t tiles);
    TilePool(const TilePool& other) { copy_from(other); }
    TilePool& operator=(const TilePool& other);
    TilePool(TilePool&&) noexcept = default;
    TilePool& operator=(TilePool&&) noexcept = default;
    ~TilePool() = default;

    /// Gives the number of tiles that it had to copy. Between pools of one size it allocates nothing.
    std::size_t copy_from(const TilePool& other);
    void clear() noexcept;

    [[nodiscard]] TileSlot find(const TileKey& key) const noexcept;
    /// A slot for a tile that is not there yet. A full pool gives up the tile farthest from `focus` that was
    /// not used in this tick or the last; if there is none, the result is `no_tile`.
    TileSlot claim(const TileKey& key, const Vec3& focus, std::uint32_t tick) noexcept;

    [[nodiscard]] const Tile& tile(TileSlot slot) const noexcept {
        return groups_[slot / group_size].tiles[slot % group_size];
    }
    /// Call it before changing the tile or its cells.
    Tile& change(TileSlot slot) noexcept;
    [[nodiscard]] const SoilCell* cells(TileSlot slot) const noexcept { return &cells_[slot * tile_cells]; }
    [[nodiscard]] SoilCell* cells(TileSlot slot) noexcept { return &cells_[slot * tile_cells]; }

    /// Puts the tile at the back of the queue of those with soil to move, unless it is in it.
    void enqueue(TileSlot slot) noexcept;
    /// The queue must not be empty.
    TileSlot dequeue() noexcept;

    [[nodiscard]] TileSlot queued() const noexcept { return counts_.queued; }
    /// The slots below this hold tiles.
    [[nodiscard]] TileSlot in_use() const noexcept { return counts_.in_use; }
    [[nodiscard]] std::uint64_t reused() const noexcept { return counts_.reused; }
    [[nodiscard]] std::size_t capacity() const noexcept { return groups_.size() * group_size; }

private:
    friend class SavedTiles;

    static constexpr TileSlot group_size = 64;

    struct Group {
        std::array<Tile, group_size> tiles;
        std::array<TileSlot, group_size> buckets{}; ///< its share of the hash table
    };
    /// Kept apart from the groups, so that a pass over them all stays in the cache.
    struct Summary {
        std::uint64_t stamp = 0;
        std::array<double, 2> low{}; ///< m: the box around its tiles' centres
        std::array<double, 2> high{};
    };
    struct Counts {
        TileSlot in_use = 0;
        TileSlot queued = 0;
        TileSlot queue_front = no_tile;
        TileSlot queue_back = no_tile;
        std::uint64_t reused = 0;
    };

    void reserve(std::size_t groups);
    std::uint64_t stamp_group(std::size_t group) noexcept;
    [[nodiscard]] std::size_t bucket_of(const TileKey& key) const noexcept;
    TileSlot& change_bucket(const TileKey& key) noexcept;
    void unlink(TileSlot slot) noexcept;
    void bound(std::size_t group) noexcept;
    [[nodiscard]] TileSlot farthest(const Vec3& focus, std::uint32_t tick) const noexcept;

    std::vector<Group> groups_;
    std::vector<Summary> summaries_;
    std::unique_ptr<SoilCell[]> cells_; // NOLINT(modernize-avoid-c-arrays): a vector would write to it all
    Counts counts_;
    std::uint64_t next_stamp_ = 0; ///< this object's own, and never copied
};

} // namespace driveloop
