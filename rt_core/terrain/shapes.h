#pragma once

#include "rt_core/terrain/layer.h"

#include <memory>
#include <vector>

// Obstacles and test slopes. Each lies along its own x and is centred on y = 0; lengths are in m.
namespace driveloop {

struct ProfilePoint {
    double x = 0;
    double height = 0;
};

/// Straight lines between points whose x never falls. Two points at one x make an upright face.
std::shared_ptr<const Layer> make_profile(std::vector<ProfilePoint> points, double width);
/// One period of a raised cosine, centred on x = 0.
std::shared_ptr<const Layer> make_bump(double length, double width, double height);
/// Half a cylinder whose axis is y.
std::shared_ptr<const Layer> make_half_round(double radius, double width);
/// A block whose four faces lean in by `bevel` at the top.
std::shared_ptr<const Layer> make_kerb(double length, double width, double height, double bevel);
/// An elliptical hole with a flat floor. Its wall leans in by `bevel` on its shorter axis.
std::shared_ptr<const Layer> make_pothole(double length, double width, double depth, double bevel);
/// Rises to the left from its right edge, or to the right from its left edge if the grade is negative. The
/// grade builds up over `transition` at each end.
std::shared_ptr<const Layer> make_side_slope(double length, double width, double grade, double transition);
/// Smooth random hills within ±height / 2, the largest a wavelength apart. Each further octave has half the
/// wavelength. They die away over half a wavelength at the edges.
std::shared_ptr<const Layer> make_hills(double length, double width, double height, double wavelength,
                                        int octaves, std::uint64_t seed);

} // namespace driveloop
