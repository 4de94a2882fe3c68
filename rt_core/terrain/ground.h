#pragma once

#include "rt_core/math/elementary.h"
#include "rt_core/math/vec3.h"

#include <cstdint>
#include <vector>

namespace driveloop {

/// A rectangle on the ground, seen from above, in the world frame.
struct Footprint {
    double x = 0; ///< m, centre
    double y = 0;
    double length = 0;  ///< m, along the heading
    double width = 0;   ///< m
    double heading = 0; ///< rad from world x, left positive
};

struct PatchSettings {
    Footprint footprint;
    double friction = 0;
};

struct RiseSettings {
    enum class Shape : std::uint8_t {
        bump, ///< one period of a raised cosine
        ramp, ///< a straight slope up to the lip, and a steep one down behind it
    };
    Shape shape = Shape::bump;
    Footprint footprint;
    double height = 0;      ///< m; a bump of negative height is a dip
    double back_length = 0; ///< m of a ramp's length that lie behind its lip
};

struct GroundSettings {
    double grade = 0;       ///< rise per metre along world x
    double cross_grade = 0; ///< rise per metre along world y
    /// The peak coefficient for a tyre whose own peak factor is 1.
    double friction = 0.9;
    double air_density = 1.2;           ///< kg/m³ of the air above it
    std::vector<PatchSettings> patches; ///< where they overlap, the last one counts
    std::vector<RiseSettings> rises;    ///< where they overlap, their heights add
};

struct GroundPoint {
    double height = 0;    ///< m
    Vec3 normal{0, 0, 1}; ///< unit, world frame
    double friction = 0;
};

/// An endless plane with patches of other friction, bumps and ramps on it.
class Ground {
public:
    explicit Ground(const GroundSettings& settings);

    [[nodiscard]] GroundPoint at(double x, double y) const noexcept;

private:
    template <typename Feature>
    struct Placed {
        Feature feature;
        math::SinCos heading;
    };

    double grade_;
    double cross_grade_;
    double friction_;
    Vec3 plane_normal_;
    std::vector<Placed<PatchSettings>> patches_;
    std::vector<Placed<RiseSettings>> rises_;
};

} // namespace driveloop
