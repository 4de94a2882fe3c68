#pragma once

#include "rt_core/tyre/tread.h"

namespace driveloop {

/// Each pair is along x and y, per unit load.
struct LinearTreadSettings {
    double nominal_load = 0; ///< N
    std::array<double, 2> stiffness{};
    std::array<double, 2> peak{}; ///< on ground of friction 1
    double trail = 0;             ///< m, pneumatic, at small slip
    double camber_stiffness = 0;  ///< 1/rad
};

/// The stiffness of the constant model: a slip of a thousandth brings a force as large as the load.
inline constexpr double rigid_tread_stiffness = 1000;

/// Force in proportion to slip and to load, up to a friction ellipse, on which it then stays.
class LinearTread {
public:
    explicit LinearTread(const LinearTreadSettings& settings) : settings_(settings) {}

    [[nodiscard]] PeakForces peak(double load, double friction) const noexcept {
        return {load * friction * settings_.peak[0], load * friction * settings_.peak[1]};
    }
    [[nodiscard]] TreadGrip grip(const TreadMotion& motion) const noexcept;
    /// N/rad at small slip.
    [[nodiscard]] double cornering_stiffness(double load) const noexcept {
        return load * settings_.stiffness[1];
    }

private:
    LinearTreadSettings settings_;
};

} // namespace driveloop
