#include "tools/view/world/terrain.h"

namespace driveloop {
namespace {

constexpr double largest_side = 4096; ///< m
constexpr std::uint64_t frames_kept = 60;

bool is_too_coarse(const TerrainTile& tile, const PlanBox& box, const Vec3& eye) {
    const double side = box.length();
    const double above = std::max({eye.z - tile.highest, tile.lowest - eye.z, 0.0});
    const double distance = std::sqrt(box.squared_distance({eye.x, eye.y}) + square(above));
    constexpr double visible = 0.003; // rad of error
    return (side > 8 && distance < 1.3 * side) ||
           (side > 2 && distance < 3 * side && tile.error > visible * distance);
}

} // namespace

const TerrainTile* Terrain::find(const Key& key, Deadline deadline) {
    auto found = tiles_.find(key);
    if (found == tiles_.end()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return nullptr;
        }
        found = tiles_.emplace(key, Kept{{*landscape_, {key[1], key[2]}, key[0]}}).first;
    }
    found->second.used = frame_;
    return &found->second.tile;
}

void Terrain::descend(const Key& key, const TerrainTile& tile, const Vec3& eye, Deadline deadline,
                      Items& items) {
    const auto [side, x, y] = key;
    if (is_too_coarse(tile, {{x, y}, {x + side, y + side}}, eye)) {
        const double half = side / 2;
        const std::array<Key, 4> keys{
            {{half, x, y}, {half, x + half, y}, {half, x, y + half}, {half, x + half, y + half}}};
        std::array<const TerrainTile*, 4> quarters{};
        std::ranges::transform(keys, quarters.begin(), [&](const Key& each) { return find(each, deadline); });
        if (std::ranges::count(quarters, nullptr) == 0) {
            for (std::size_t i = 0; i < keys.size(); ++i) {
                descend(keys.at(i), *quarters.at(i), eye, deadline, items);
            }
            return;
        }
    }
    items.push_back({.mesh = &tile.mesh, .coat = Coat::ground, .texture = &tile.texture});
}

void Terrain::show(const Vec3& eye, Deadline deadline, Items& items) {
    ++frame_;
    std::erase_if(tiles_, [&](const auto& entry) { return entry.second.used + frames_kept < frame_; });
    const auto first = static_cast<std::ptrdiff_t>(items.size());
    for (const double row : {-1, 0, 1}) {
        for (const double column : {-1, 0, 1}) {
            const Key key{largest_side, largest_side * (std::floor(eye.x / largest_side) + column),
                          largest_side * (std::floor(eye.y / largest_side) + row)};
            descend(key, *find(key, Deadline::max()), eye, deadline, items);
        }
    }
    // The nearest go first, so that what they hide is never shaded.
    std::ranges::sort(items.begin() + first, items.end(), {},
                      [&](const Item& item) { return norm(item.mesh->bounds().middle() - eye); });
}

} // namespace driveloop
