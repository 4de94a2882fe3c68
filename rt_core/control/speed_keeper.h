#pragma once

#include "rt_core/control/driver_inputs.h"
#include "rt_core/world/simulation.h"

namespace driveloop {

struct Pedals {
    double throttle = 0;
    double brake = 0;
};

/// A driver's right foot: it works the pedals to give a wanted acceleration.
///
/// The driver knows roughly how hard this vehicle pulls and brakes, and learns the rest (slope, drag, creep,
/// engine braking) by feel.
class SpeedKeeper {
public:
    explicit SpeedKeeper(const Simulation& simulation);

    /// Call it once a tick. `wanted` is in m/s², along the direction that the selected gear drives.
    Pedals press(double wanted, std::span<const double> signals) noexcept;
    /// Forgets what has been learnt, as while standing on the brake.
    void rest() noexcept { resistance_ = 0; }

private:
    [[nodiscard]] double pedal_for(double DriverInputs::* pedal, double demand) const noexcept;

    const Model* model_;
    SignalId gear_;
    SignalId engine_speed_;
    SignalId acceleration_;
    SignalId shifting_;
    SignalId drive_torque_;
    double idle_travel_ = 0; ///< of the brake pedal, before the brakes bite
    double braking_ = 0;     ///< m/s² at full pedal
    double resistance_ = 0;  ///< m/s² that must be asked for on top of what is wanted
};

} // namespace driveloop
