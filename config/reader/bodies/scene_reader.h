#pragma once

#include "config/reader/section.h"

namespace driveloop {

struct WorldSettings;
struct StartSettings;
struct PlanPose;

/// The keys of a [start] table; `usual` is the place that it does not give.
StartSettings read_start(const Section& start, const PlanPose& usual);

/// Adds the materials, the vehicles' bodies, other vehicles, objects and walls to a world that has all else.
/// Bodies that start inside each other are refused.
void read_scene(const Section& root, WorldSettings& world);

/// A line on what else is in the world; empty if the vehicle is alone.
std::string summarise_scene(const WorldSettings& world);

} // namespace driveloop
