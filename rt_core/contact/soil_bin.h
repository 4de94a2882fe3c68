#pragma once

#include "rt_core/contact/wheel_on_soil.h"
#include "rt_core/terrain/soil/soil_field.h"

#include <optional>

namespace driveloop {

/// One pass of a wheel on a carriage.
struct BinPass {
    double load = 0;  ///< N
    double speed = 1; ///< m/s of the carriage
    /// (rim speed − carriage speed) / the greater of the two, from −1 to under 1. Without it the wheel is
    /// towed.
    std::optional<double> slip;
    double heading = 0; ///< rad
};

/// Means over the steady part of a pass.
struct BinResult {
    double pull = 0;    ///< N of the soil on the wheel, forward; a towed wheel's resistance is its negative
    double sinkage = 0; ///< m
};

/// The soil laboratory's test: a level bed of one soil, and one wheel that is free to sink into it.
/// The wheel meets the soil through the same code as a vehicle's.
class SoilBin {
public:
    /// `step` is in s.
    SoilBin(const SoilSettings& soil, double step);

    [[nodiscard]] SoilField field() noexcept { return {ground_, soil_, state_}; }
    /// Runs 14 radii through the origin, in the ruts of the passes before, and lets the berms come to rest.
    BinResult run(const TyreSettings& tyre, const BinPass& pass);

private:
    Ground ground_;
    Soil soil_;
    SoilState state_;
};

/// A wheel too stiff for any soil to deflect. Lengths are in m.
TyreSettings rigid_wheel(double radius, double width);

} // namespace driveloop
