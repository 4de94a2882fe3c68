#pragma once

#include "io/text/text_file.h"
#include "rt_core/terrain/mesh.h"

namespace driveloop {

inline constexpr std::size_t obj_size_limit = 384 * mebibyte;
inline constexpr std::size_t most_triangles = 5'000'000;

/// The faces of a Wavefront OBJ file, in its own units and axes. Throws BadInput.
TriangleMesh read_obj(const TextFile& file);

} // namespace driveloop
