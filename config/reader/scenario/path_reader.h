#pragma once

#include "config/reader/section.h"
#include "rt_core/scenario/animation.h"

#include <map>

namespace driveloop {

struct NamedPath {
    std::shared_ptr<const GroundPath> path = std::make_shared<GroundPath>();
    bool from_vehicle = true; ///< laid out from where the vehicle is as it takes the path up
    double pieces = 0;        ///< about as many as it is kept in
};

using NamedPaths = std::map<std::string, NamedPath>;

/// Reads the [path.NAME] tables.
NamedPaths read_paths(const Section& root);
/// The one that the section's required key `path` names.
NamedPath choose_path(const Section& section, const NamedPaths& paths);

/// Reads the [animation.NAME] tables, and the paths that they need.
std::vector<AnimationSettings> read_animations(const Section& root);

} // namespace driveloop
