#pragma once

#include "tools/view/world/terrain.h"

#include <set>

namespace driveloop {

/// Trees on grass, and lamp masts on open paving, to judge speed and distance by. They are only pictures, so
/// they keep away from wherever a vehicle is meant to go.
class Woods {
public:
    /// `density` is from 0 to 1. The landscape must outlive it.
    Woods(const Landscape& landscape, double density);

    /// Call it before the first show(). `radius` is in m.
    void keep_clear(PlanPoint place, double radius);
    /// Plants until the deadline. The items last until the next call.
    void show(const Vec3& eye, Deadline deadline, Items& items);

private:
    using Square = std::pair<std::int64_t, std::int64_t>;

    struct Stand {
        Mesh trees;
        Mesh masts;
    };

    [[nodiscard]] bool is_open(PlanPoint place, std::uint8_t grain, double margin) const;
    [[nodiscard]] Stand plant(Square square) const;

    const Landscape* landscape_;
    double density_;
    Texture leaves_;
    std::set<Square> cleared_;
    std::map<Square, Stand> stands_;
};

} // namespace driveloop
