#pragma once

#include "config/reader/section.h"
#include "rt_core/collision/bodies.h"

namespace driveloop {

/// Adds the tables [material.NAME] of a file. One whose name is known changes that material.
void read_materials(const Section& file, MaterialTable& table);

/// The material that a key names, or `fallback` if it is absent or after a problem.
std::size_t choose_material(const Section& section, std::string_view key, const MaterialTable& table,
                            std::size_t fallback);

/// Reads a scenario's [contact], [material_pair.NAME] and [impact], and the ground's material. The materials
/// must have been read.
void read_contact_settings(const Section& root, ContactSettings& settings);

} // namespace driveloop
