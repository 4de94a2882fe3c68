#include "rt_core/terrain/box_tree.h"

#include <numeric>
#include <span>

namespace driveloop {
namespace {

/// Halves the boxes across their longer side, again and again, just as the tree halves its row.
void sort_by_place(std::span<std::uint32_t> order, const std::vector<PlanBox>& boxes) {
    if (order.size() <= 2) {
        return;
    }
    PlanBox centres;
    for (const std::uint32_t index : order) {
        centres.include(boxes[index].centre());
    }
    const auto axis = centres.length() > centres.width() ? &PlanPoint::x : &PlanPoint::y;
    const std::size_t half = order.size() / 2;
    std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](std::uint32_t index) { return boxes[index].centre().*axis; });
    sort_by_place(order.first(half), boxes);
    sort_by_place(order.subspan(half), boxes);
}

} // namespace

BoxTree::BoxTree(const std::vector<PlanBox>& items, std::uint32_t items_per_leaf) {
    if (!items.empty()) {
        grow(items, 0, static_cast<std::uint32_t>(items.size()), items_per_leaf);
    }
}

PlanBox BoxTree::grow(const std::vector<PlanBox>& items, std::uint32_t first, std::uint32_t count,
                      std::uint32_t items_per_leaf) {
    const std::size_t index = nodes_.size();
    nodes_.emplace_back();
    PlanBox box;
    const bool leaf = count <= items_per_leaf;
    if (leaf) {
        for (const PlanBox& item : std::span(items).subspan(first, count)) {
            box.include(item);
        }
    } else {
        box = grow(items, first, count / 2, items_per_leaf);
        box.include(grow(items, first + count / 2, count - count / 2, items_per_leaf));
    }
    nodes_[index] = {box, static_cast<std::uint32_t>(nodes_.size()), first, leaf ? count : 0};
    return box;
}

std::vector<std::uint32_t> order_by_place(const std::vector<PlanBox>& boxes) {
    std::vector<std::uint32_t> order(boxes.size());
    std::iota(order.begin(), order.end(), 0U);
    sort_by_place(order, boxes);
    return order;
}

} // namespace driveloop
