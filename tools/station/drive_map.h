#pragma once

#include "rt_core/terrain/ground.h"

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace driveloop {

struct RunPlan;

/// What the map draws over the ground: every body's outlines in its own frame, and a lesson's areas and
/// route.
nlohmann::ordered_json map_features(const RunPlan& plan);

/// A PNG picture of a square of ground, north up, whose south-west corner is given. Lengths are in m.
std::string map_tile(const Ground& ground, const GroundSettings& settings, PlanPoint corner, double side);

} // namespace driveloop
