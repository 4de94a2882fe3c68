#pragma once

#include "rt_core/motion/geometry.h"
#include "rt_core/motion/ride.h"
#include "rt_core/motion/smoother.h"

namespace driveloop {

/// Strengths are accelerations, in m/s².
struct VibrationSettings {
    double road = 0;               ///< root mean square, from 100 km/h up; in proportion to speed below that
    double road_frequency = 12;    ///< Hz, in the middle of its band
    double engine = 0;             ///< amplitude
    double engine_order = 0.5;     ///< cycles for each turn of the engine
    double highest_frequency = 35; ///< Hz, by which the engine's has faded out
    double shift = 0;              ///< the peak of a thump at each change of gear
};

struct VibrationState {
    std::array<double, 5> road_phases{}; ///< rad
    double engine_phase = 0;
    double shift_phase = 0; ///< 0 between thumps
    Smoother road_level;    ///< 0 to 1
    Smoother engine_level;
    Smoother engine_frequency; ///< rad/s
    int gear = 0;
};

/// What the vehicle's model is too smooth to give: the road's texture, the engine's beat and the gearbox's
/// thump.
class Vibration {
public:
    Vibration(const VibrationSettings& settings, const GeometrySettings& geometry, double step);

    [[nodiscard]] bool is_on() const noexcept {
        return settings_.road + settings_.engine + settings_.shift > 0;
    }
    /// The offset to add to the pose.
    Pose update(VibrationState& state, const Ride& ride) const noexcept;

private:
    double road(VibrationState& state, double speed) const noexcept;
    double engine(VibrationState& state, double engine_speed) const noexcept;
    double shift(VibrationState& state, int gear) const noexcept;

    VibrationSettings settings_;
    double step_;
    double highest_; ///< rad/s
    /// The pose that moves the head by 1 m.
    Pose road_way_;
    Pose engine_way_;
    Pose shift_way_;
};

} // namespace driveloop
