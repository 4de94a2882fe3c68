#include "rt_core/terrain/soil/tile_pool.h"

#include "rt_core/math/scalar.h"

#include <atomic>
#include <cstring>
#include <utility>

namespace driveloop {
namespace {

/// Pools take their stamps in blocks from one counter. Stamps have no bearing on what is simulated.
constexpr std::uint64_t stamp_block = std::uint64_t{1} << 24U;
std::atomic<std::uint64_t> next_stamp_block{stamp_block};

std::array<double, 2> centre_of(const TileKey& key) noexcept {
    const double side = tile_side * key.cell;
    return {(static_cast<double>(key.x) + 0.5) * side, (static_cast<double>(key.y) + 0.5) * side};
}

} // namespace

TilePool::TilePool(std::size_t tiles) {
    reserve((tiles + group_size - 1) / group_size);
    std::fill_n(cells_.get(), capacity() * tile_cells, SoilCell{});
}

void TilePool::reserve(std::size_t groups) {
    Group empty;
    empty.buckets.fill(no_tile);
    groups_.assign(groups, empty);
    summaries_.assign(groups, {});
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    cells_ = std::make_unique_for_overwrite<SoilCell[]>(capacity() * tile_cells);
}

TilePool& TilePool::operator=(const TilePool& other) {
    if (this != &other) {
        copy_from(other);
    }
    return *this;
}

std::size_t TilePool::copy_from(const TilePool& other) {
    if (groups_.size() != other.groups_.size()) {
        reserve(other.groups_.size());
    }
    std::size_t copied = 0;
    for (TileSlot group = 0; group < groups_.size(); ++group) {
        if (summaries_[group].stamp == other.summaries_[group].stamp) {
            continue;
        }
        for (TileSlot slot = group * group_size; slot < (group + 1) * group_size; ++slot) {
            if (tile(slot).stamp != other.tile(slot).stamp && other.tile(slot).known != 0) {
                std::memcpy(cells(slot), other.cells(slot), tile_cells * sizeof(SoilCell));
                ++copied;
            }
        }
        groups_[group] = other.groups_[group];
        summaries_[group] = other.summaries_[group];
    }
    counts_ = other.counts_;
    return copied;
}

void TilePool::clear() noexcept {
    for (TileSlot slot = 0; slot < counts_.in_use; ++slot) {
        change_bucket(tile(slot).key) = no_tile;
        change(slot) = {};
    }
    counts_ = {};
}

std::uint64_t TilePool::stamp_group(std::size_t group) noexcept {
    if (next_stamp_ % stamp_block == 0) {
        next_stamp_ = next_stamp_block.fetch_add(stamp_block, std::memory_order_relaxed);
    }
    return summaries_[group].stamp = next_stamp_++;
}

Tile& TilePool::change(TileSlot slot) noexcept {
    Tile& tile = groups_[slot / group_size].tiles[slot % group_size];
    tile.stamp = stamp_group(slot / group_size);
    return tile;
}

std::size_t TilePool::bucket_of(const TileKey& key) const noexcept {
    const std::uint64_t mixed = static_cast<std::uint64_t>(key.x) * 0x9E3779B97F4A7C15U +
                                static_cast<std::uint64_t>(key.y) * 0xC13FA9A902A6328FU;
    return ((mixed >> 32U) * capacity()) >> 32U;
}

TileSlot& TilePool::change_bucket(const TileKey& key) noexcept {
    const std::size_t bucket = bucket_of(key);
    stamp_group(bucket / group_size);
    return groups_[bucket / group_size].buckets[bucket % group_size];
}

TileSlot TilePool::find(const TileKey& key) const noexcept {
    const std::size_t bucket = bucket_of(key);
    TileSlot slot = groups_[bucket / group_size].buckets[bucket % group_size];
    while (slot != no_tile && tile(slot).key != key) {
        slot = tile(slot).next_in_bucket;
    }
    return slot;
}

void TilePool::unlink(TileSlot slot) noexcept {
    TileSlot* link = &change_bucket(tile(slot).key);
    while (*link != slot) {
        link = &change(*link).next_in_bucket;
    }
    *link = tile(slot).next_in_bucket;
}

void TilePool::bound(std::size_t group) noexcept {
    Summary& summary = summaries_[group];
    summary.low = summary.high = centre_of(groups_[group].tiles[0].key);
    for (const Tile& tile : groups_[group].tiles) {
        const auto [x, y] = centre_of(tile.key);
        summary.low = {std::min(summary.low[0], x), std::min(summary.low[1], y)};
        summary.high = {std::max(summary.high[0], x), std::max(summary.high[1], y)};
    }
}

// Searching the most promising group first leaves few others whose boxes reach farther.
TileSlot TilePool::farthest(const Vec3& focus, std::uint32_t tick) const noexcept {
    const auto reach = [&](const Summary& box) {
        return square(std::max(focus.x - box.low[0], box.high[0] - focus.x)) +
               square(std::max(focus.y - box.low[1], box.high[1] - focus.y));
    };
    TileSlot best = no_tile;
    double best_distance = -1;
    const auto search = [&](TileSlot group) {
        for (TileSlot slot = group * group_size; slot < (group + 1) * group_size; ++slot) {
            const auto [x, y] = centre_of(tile(slot).key);
            const double distance = square(x - focus.x) + square(y - focus.y);
            if (distance > best_distance && tick - tile(slot).used > 1) {
                best = slot;
                best_distance = distance;
            }
        }
    };
    const auto first =
        static_cast<TileSlot>(std::ranges::max_element(summaries_, {}, reach) - summaries_.begin());
    search(first);
    for (TileSlot group = 0; group < summaries_.size(); ++group) {
        if (group != first && reach(summaries_[group]) > best_distance) {
            search(group);
        }
    }
    return best;
}

TileSlot TilePool::claim(const TileKey& key, const Vec3& focus, std::uint32_t tick) noexcept {
    TileSlot slot = counts_.in_use;
    if (slot < capacity()) {
        ++counts_.in_use;
    } else {
        slot = farthest(focus, tick);
        if (slot == no_tile) {
            return no_tile;
        }
        unlink(slot);
        ++counts_.reused;
    }
    // A reused tile keeps its place in the queue, where it has nothing to do.
    Tile& tile = change(slot);
    tile.key = key;
    tile.known = tile.restless = 0;
    tile.used = tick;
    tile.next_in_bucket = std::exchange(change_bucket(key), slot);
    if (counts_.in_use >= (slot / group_size + 1) * group_size) {
        bound(slot / group_size);
    }
    return slot;
}

void TilePool::enqueue(TileSlot slot) noexcept {
    if (tile(slot).queued) {
        return;
    }
    change(slot).queued = true;
    (counts_.queued++ == 0 ? counts_.queue_front : change(counts_.queue_back).next_in_queue) = slot;
    counts_.queue_back = slot;
}

TileSlot TilePool::dequeue() noexcept {
    const TileSlot slot = counts_.queue_front;
    change(slot).queued = false;
    counts_.queue_front = tile(slot).next_in_queue;
    --counts_.queued;
    return slot;
}

} // namespace driveloop
