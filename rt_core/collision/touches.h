#pragma once

#include "rt_core/collision/bounded_list.h"
#include "rt_core/collision/separation.h"

namespace driveloop {

/// A point at which a shape touches something, or may within the step. World frame.
struct Touch {
    Vec3 point;                  ///< m
    Vec3 normal;                 ///< unit, the way that the shape is pushed
    double gap = 0;              ///< m; negative for a depth
    double surface_friction = 1; ///< of the ground there
};

using Touches = BoundedList<Touch>;

/// The most that are looked at for one shape, or one pair of them.
inline constexpr std::size_t most_touches = 96;

/// Adds an item that has a `gap`. A full list loses its shallowest, and the answer is then false.
template <typename Item>
bool add_keeping_deepest(BoundedList<Item>& list, const Item& item) noexcept {
    if (list.add(item)) {
        return true;
    }
    if (Item* shallowest = std::ranges::max_element(list, {}, &Item::gap); item.gap < shallowest->gap) {
        *shallowest = item;
    }
    return false;
}

/// Where many points share one patch, keeps the deepest and a few that span it.
void thin_out(Touches& touches) noexcept;

/// Turns a normal that would catch on a joined end of either shape to that shape's side, and says if it did.
bool pass_over_joints(const PlacedShape& first, const PlacedShape& second, Vec3& normal) noexcept;

/// Adds the corners of the patch in which the shapes face each other along `normal`, as far as their gaps
/// are under `margin`. It has none if they meet only at a point off their faces.
void add_facing_patch(const PlacedShape& first, const PlacedShape& second, const Vec3& normal, double margin,
                      Touches& touches) noexcept;

/// Fills `touches` with the points of two shapes whose gaps are under `margin`.
void find_touches(const PlacedShape& first, const PlacedShape& second, const Separation& separation,
                  double margin, Touches& touches) noexcept;

/// The corners of a cylinder's end that stand for its rim, in its own frame. `z` is the end's.
std::array<Vec3, 8> rim_points(double radius, double z) noexcept;

} // namespace driveloop
