#pragma once

#include "tools/view/draw/mesh.h"
#include "tools/view/world/landscape.h"

namespace driveloop {

/// A square of the ground, with as few triangles and texels as its size allows.
struct TerrainTile {
    /// `side` is in m.
    TerrainTile(const Landscape& landscape, PlanPoint corner, double side);

    Mesh mesh;
    Texture texture;
    double error = 0; ///< m by which the ground may differ from its finest grid
    double lowest = unlimited;
    double highest = -unlimited;
};

} // namespace driveloop
