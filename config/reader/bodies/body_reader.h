#pragma once

#include "config/reader/section.h"
#include "rt_core/collision/bodies.h"

namespace driveloop {

/// A body, and the table that a problem with it is reported at.
struct BodyInFile {
    BodySettings body;
    Section table;
    std::string key;
};

/// One for each unit, in the vehicle frame. They are called `name`, and `name.UNIT` after the first.
std::vector<BodySettings> read_vehicle_bodies(const Section& vehicle, const std::string& name,
                                              const MaterialTable& materials);

/// The body of an animation: its vehicle's, or its own shapes. It has no shapes if the table gives none.
BodySettings read_animated_body(const Section& animation, const std::string& name,
                                const MaterialTable& materials);

/// Adds a file's [object.NAME] and [wall.NAME] tables, standing on the ground.
void read_objects(const Section& file, const Ground& ground, const MaterialTable& materials,
                  std::vector<BodyInFile>& bodies);

} // namespace driveloop
