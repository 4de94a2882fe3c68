#pragma once

#include "rt_core/track/track_settings.h"
#include "tools/view/draw/mesh.h"

namespace driveloop {

/// A tyre on its rim, or two if it is that wide, about y. Sizes are in m.
Panels tyre_panels(double radius, double width);
/// A road wheel, idler or sprocket, about y.
Panels track_wheel_panels(double radius, double width, const Srgb& colour);

struct BeltPulley {
    Vec3 hub;
    double radius = 0; ///< m
};

/// The shoes of a belt that has run `travel` m forward, round wheels that are listed from the front.
Mesh belt_mesh(const TrackSettings& track, std::span<const BeltPulley> wheels, double travel);

} // namespace driveloop
