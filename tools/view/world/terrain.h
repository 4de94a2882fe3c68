#pragma once

#include "tools/view/world/terrain_tile.h"

#include <chrono>

namespace driveloop {

using Deadline = std::chrono::steady_clock::time_point;

/// The endless ground round an eye, as a quadtree whose tiles are smaller the nearer and rougher they are.
class Terrain {
public:
    /// The landscape must outlive it.
    explicit Terrain(const Landscape& landscape) : landscape_(&landscape) {}

    /// Makes finer tiles until the deadline, and shows a coarser one wherever they are not ready. It forgets
    /// those that it has no more use for, so the items last until the next call.
    void show(const Vec3& eye, Deadline deadline, Items& items);
    [[nodiscard]] std::size_t tiles() const noexcept { return tiles_.size(); }

private:
    using Key = std::array<double, 3>; ///< m: the side, and x and y of the lowest corner

    struct Kept {
        TerrainTile tile;
        std::uint64_t used = 0; ///< the last frame
    };

    /// Null if it is not made and there is no time left.
    const TerrainTile* find(const Key& key, Deadline deadline);
    void descend(const Key& key, const TerrainTile& tile, const Vec3& eye, Deadline deadline, Items& items);

    const Landscape* landscape_;
    std::map<Key, Kept> tiles_;
    std::uint64_t frame_ = 0;
};

} // namespace driveloop
