#pragma once

#include "rt_core/control/driver_inputs.h"
#include "rt_core/control/speed_estimate.h"
#include "rt_core/math/scalar.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

struct SpeedControlSettings {
    bool cruise_enabled = true;
    bool limiter_enabled = false;
    double limit = unlimited; ///< m/s
};

struct SpeedControlState {
    double cancelled_speed = 0; ///< the set speed that the brake pedal cancelled
    double cruise_effort = 0;   ///< throttle, or retarder if negative, that holds the speed
    double limiter_effort = 0;  ///< throttle that holds the present speed

    double throttle = 0; ///< that it passes on
    double retarder = 0;
    double throttle_ceiling = 1;
    bool cruising = false;
};

/// Cruise control and the speed limiter.
class SpeedController {
public:
    SpeedController(const SpeedControlSettings& settings, SignalTable& table);

    /// `torque_is_cut` says that a shift or an assist has the engine, so a speed error teaches nothing.
    void update(SpeedControlState& state, const DriverInputs& driver, const EcuCalibration& calibration,
                const Sensors& sensors, const SpeedEstimate& estimate, bool torque_is_cut,
                std::span<const double> signals) const noexcept;
    void publish(const SpeedControlState& state, double pedal, std::span<double> signals) const noexcept {
        outputs_.write(signals, state.cruising, state.throttle_ceiling < std::max(pedal, state.throttle));
    }

private:
    SpeedControlSettings settings_;
    SignalId set_speed_;
    SignalId limiter_off_;
    OutputGroup<2> outputs_;
};

} // namespace driveloop
