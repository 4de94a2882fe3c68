#pragma once

#include "rt_core/motion/geometry.h"

#include <cstdint>

// What a geometry can reach. All of this is for load time.
namespace driveloop {

/// The share of the straight way from neutral to `pose` that lies within the working travel, up to 1.
double reach_towards(const Geometry& geometry, const Pose& pose);

/// Poses at the edge of the working travel: each axis alone both ways, then `mixed` more spread round it.
std::vector<Pose> edge_of_travel(const Geometry& geometry, std::size_t mixed);

struct GeometryFlaw {
    enum class Kind : std::uint8_t {
        out_of_reach, ///< a crank's rod cannot be joined to the platform
        out_of_range, ///< of its working travel at neutral, or of its whole stroke when settled
        dead_centre,  ///< a crank's arm and rod are in line
        singular      ///< the legs no longer hold the platform
    };
    Kind kind = Kind::singular;
    std::size_t leg = 0;
    Pose pose{};
};

/// Searches neutral, the way down to the settled pose, and the working travel.
std::optional<GeometryFlaw> find_flaw(const Geometry& geometry);

} // namespace driveloop
