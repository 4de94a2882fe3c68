#pragma once

#include "drivers/telemetry/telemetry_settings.h"
#include "drivers/telemetry/vehicle_sample.h"
#include "rt_core/signals/signal_table.h"

#include <span>

namespace driveloop {

/// Reads the vehicle from the signals, tick by tick. During a fault or a freeze it fades out what a receiver
/// would cue from: accelerations, rotation, roll and pitch.
class VehicleSampler {
public:
    /// Throws BadInput if the settings name a wheel that the vehicle lacks.
    VehicleSampler(const TelemetrySettings& settings, const SignalTable& table, TelemetryVehicle facts,
                   double step);

    /// Call it once in each tick.
    VehicleSample sample(std::span<const double> signals) noexcept;

private:
    struct Wheel {
        TelemetryWheel facts;
        std::vector<std::optional<SignalId>> signals;
    };

    static WheelSample sample_wheel(const Wheel& wheel, std::span<const double> signals) noexcept;
    void move_test_axis(MotionSample& motion, double time) const noexcept;
    void add_rates(MotionSample& motion) const noexcept;

    TelemetryVehicle facts_;
    TestAxis test_axis_;
    double step_;
    std::vector<std::optional<SignalId>> signals_;
    std::vector<Wheel> wheels_;

    std::uint64_t ticks_ = 0;
    double authority_ = 0; ///< 0 to 1
    MotionSample before_;  ///< as it was before any fading
};

} // namespace driveloop
