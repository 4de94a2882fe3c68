#pragma once

#include "rt_core/brakes/brakes.h"
#include "rt_core/control/abs.h"
#include "rt_core/control/outside_brakes.h"
#include "rt_core/control/roll_stability.h"
#include "rt_core/sensors/sensor_set.h"
#include "rt_core/world/chain.h"

namespace driveloop {

/// Worked by the trailer's own push on the hitch.
struct OverrunSettings {
    double threshold = 0; ///< N
    double full = 0;      ///< N for the greatest pressure
    double lag = 0;       ///< s, of the coupling's damper
};

struct TrailerBrakeSettings {
    BrakeSettings brakes;
    std::optional<OverrunSettings> overrun; ///< without it, the control line works the brakes
    AbsSettings abs;
    RollStabilitySettings roll_stability;
    double line_reach = 0; ///< m between hitch and pin at which the lines, or the breakaway cable, tear out
};

/// What a unit sends down the lines to the trailer behind it.
struct TrailerLines {
    double demand = 0;  ///< 0 to 1, in the control line
    double supply = 0;  ///< Pa, gauge
    double parking = 0; ///< 0 to 1
};

struct TrailerBrakeState {
    bool connected = true;
    TrailerLines lines; ///< as they reach it
    double overrun = 0; ///< 0 to 1
    BrakeState brakes;

    Sensors sensors;
    SpeedEstimate estimate;
    AbsState abs;
    RollStabilityState roll_stability;
    std::vector<PressureDemand> demands;
    BrakeValves valves;
    BrakeValves coils; ///< those, with an outside controller's commands added
};

/// A trailer's lines, its own brakes and their ECU.
class TrailerBrakes {
public:
    TrailerBrakes(const TrailerBrakeSettings& settings, EcuCalibration calibration, const WheelGroup& wheels,
                  double step, SignalTable& table);

    /// `lines` is what its leader sends. A trailer that starts parked has been left with its tanks full.
    [[nodiscard]] TrailerBrakeState steady_state(const TrailerLines& lines, bool parked) const;
    /// Call it once the unit has settled.
    void start_ecu(TrailerBrakeState& state, const ChassisState& unit) const;
    void run_ecu(TrailerBrakeState& state, const ChassisState& unit, const SensorSet& sensors,
                 std::span<const double> signals) const noexcept;
    /// Call it in every tick, before update().
    void drive_coils(TrailerBrakeState& state, std::span<const double> signals) const noexcept {
        state.coils = state.valves;
        outside_.drive(state.coils, signals);
    }
    /// Gives the Pa·m³ of air that it drew from the supply line.
    double update(TrailerBrakeState& state, const TrailerLines& lines, const JointState& joint,
                  const ChassisState& unit, std::span<const double> signals) const noexcept;
    void publish(const TrailerBrakeState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const Brakes& brakes() const noexcept { return brakes_; }
    [[nodiscard]] const EcuCalibration& calibration() const noexcept { return calibration_; }
    [[nodiscard]] std::size_t first_wheel() const noexcept { return first_wheel_; }

private:
    [[nodiscard]] BrakeInputs inputs(const TrailerBrakeState& state) const noexcept;
    static void read_sensors(TrailerBrakeState& state, const ChassisState& unit) noexcept;

    TrailerBrakeSettings settings_;
    EcuCalibration calibration_;
    Brakes brakes_;
    std::size_t first_wheel_;
    OutsideBrakes outside_;
    Lag damper_;
    SignalId connect_;
    SignalId abs_off_;
    SignalId roll_stability_off_;
    OutputGroup<4> outputs_;
};

} // namespace driveloop
