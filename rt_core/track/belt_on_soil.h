#pragma once

#include "rt_core/track/belt_on_ground.h"

namespace driveloop {

struct SoilField;

/// How the soil carries the belt about one wheel. Directions are those of the wheel's `level` touch.
struct BeltBearing {
    double sinkage = 0;   ///< m of the belt below the undisturbed ground; negative above it
    double load = 0;      ///< N
    double stiffness = 0; ///< N/m of tyre and soil together
    double push = 0;      ///< N forward, from pressure where the belt slopes
    double cohesion = 0;  ///< N over the area in contact
    double tan_friction = 0;
    double shear_modulus = 0; ///< m
    /// N that the soil bears before it is shoved away: [along, across][backward or right, forward or left].
    Mat2 bulldozing{};

    double overlap = 0;    ///< m: the sinkage and the tyre's deflection together
    double deflection = 0; ///< m
};

/// Balances one belt, straight from wheel to wheel, against the soil's cells for one step, and presses them.
/// `sliding` is the m that the belt has slid in a step with the soil's whole strength against it.
///
/// It follows meet_ground(). A wheel over soil is then left with its `level` touch as the nearest, and only
/// what stands out of the soil as its other. Gives false, and does nothing, if no wheel is near soil.
bool press_belt(std::span<BeltWheel> wheels, std::span<BeltBearing> bearings, const UnitState& unit,
                const SoilField& field, const TrackSettings& track, double sliding) noexcept;

} // namespace driveloop
