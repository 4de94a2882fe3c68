#pragma once

#include "rt_core/terrain/plan.h"

#include <cstdint>
#include <vector>

namespace driveloop {

/// Nested boxes over a row of items. A search meets the items in their order and each box at most once, with
/// no stack. It takes logarithmic time where items that are near in the row are near on the ground.
class BoxTree {
public:
    BoxTree() = default;
    explicit BoxTree(const std::vector<PlanBox>& items, std::uint32_t items_per_leaf = 1);

    [[nodiscard]] bool empty() const noexcept { return nodes_.empty(); }
    [[nodiscard]] PlanBox box() const noexcept { return empty() ? PlanBox() : nodes_[0].box; }

    /// Calls visit(index) for the items of each leaf whose box is `wanted`.
    template <typename Wanted, typename Visit>
    void search(Wanted wanted, Visit visit) const noexcept {
        for (std::size_t i = 0; i < nodes_.size();) {
            const Branch& node = nodes_[i];
            if (!wanted(node.box)) {
                i = node.after;
                continue;
            }
            visit_items(node, visit);
            ++i;
        }
    }

    template <typename Visit>
    void at(PlanPoint p, Visit visit) const noexcept {
        search([p](const PlanBox& box) { return box.contains(p); }, visit);
    }

    /// Calls visit(index) for each item that may be within `squared_reach` of the point. The visits may
    /// lessen that reach, and the likeliest items come first so that they soon do.
    template <typename Visit>
    void near(PlanPoint p, const double& squared_reach, Visit visit) const noexcept {
        if (empty() || !(nodes_[0].box.squared_distance(p) <= squared_reach)) {
            return;
        }
        std::size_t i = 0;
        while (nodes_[i].count == 0) {
            const std::size_t second = nodes_[i + 1].after;
            i = nodes_[i + 1].box.squared_distance(p) <= nodes_[second].box.squared_distance(p) ? i + 1
                                                                                                : second;
        }
        visit_items(nodes_[i], visit);
        search([&](const PlanBox& box) { return box.squared_distance(p) <= squared_reach; }, visit);
    }

private:
    struct Branch {
        PlanBox box;
        std::uint32_t after = 0; ///< the next node that is not within this one
        std::uint32_t first = 0;
        std::uint32_t count = 0; ///< of items; only a leaf has any
    };

    template <typename Visit>
    static void visit_items(const Branch& node, Visit& visit) noexcept {
        for (std::size_t item = node.first; item < node.first + node.count; ++item) {
            visit(item);
        }
    }
    PlanBox grow(const std::vector<PlanBox>& items, std::uint32_t first, std::uint32_t count,
                 std::uint32_t items_per_leaf);

    std::vector<Branch> nodes_;
};

/// The order of these boxes in which a BoxTree over them is quickest.
std::vector<std::uint32_t> order_by_place(const std::vector<PlanBox>& boxes);

} // namespace driveloop
