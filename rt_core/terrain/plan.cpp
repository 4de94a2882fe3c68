#include "rt_core/terrain/plan.h"

namespace driveloop {

PlanBox PlanFrame::around(const PlanBox& own) const noexcept {
    const PlanBox world = PlanBox::centred(unlimited, unlimited);
    PlanBox box;
    for (const PlanPoint corner : {own.low, own.high, {own.low.x, own.high.y}, {own.high.x, own.low.y}}) {
        box.include(to_world(world.nearest(corner)));
    }
    return box.widened(1e-6); // so that rounding never cuts an edge off
}

PlanRegion::PlanRegion(const Footprint& footprint)
    : frame_({footprint.x, footprint.y, footprint.heading}), corners_(footprint.corners) {
    if (corners_.empty()) {
        extent_ = PlanBox::centred(footprint.length, footprint.width);
    }
    for (const PlanPoint corner : corners_) {
        extent_.include(corner);
    }
}

bool PlanRegion::contains(PlanPoint world) const noexcept {
    const PlanPoint p = frame_.to_own(world);
    if (corners_.empty() || !extent_.contains(p)) {
        return extent_.contains(p);
    }
    bool inside = false; // a ray from inside crosses an odd number of sides
    PlanPoint from = corners_.back();
    for (const PlanPoint to : corners_) {
        if ((from.y > p.y) != (to.y > p.y) && p.x < blend(from.x, to.x, (p.y - from.y) / (to.y - from.y))) {
            inside = !inside;
        }
        from = to;
    }
    return inside;
}

} // namespace driveloop
