#pragma once

#include "rt_core/driveline/engine_table.h"
#include "rt_core/math/scalar.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

/// A combustion engine, or an electric motor, which has an idle speed of zero.
struct EngineSettings {
    EngineCurves curves;
    Map table;               ///< N·m against speed and throttle
    double inertia = 0;      ///< kg·m², with the flywheel and the converter's pump
    double response_lag = 0; ///< s
    int cylinders = 0;       ///< of a four-stroke; 0 for a motor
    bool can_stall = true;
    double starter_torque = 0; ///< N·m at the crankshaft, at rest
    /// kg of fuel for each J of work on the pistons, which is the output plus the motoring loss.
    double fuel_use = 0;
    Curve brake;          ///< N·m that an exhaust or compression brake adds, against speed
    int brake_stages = 0; ///< 0 if its lever has no notches

    /// Of a motor.
    Curve regeneration;    ///< the most N·m that it can brake with, against speed
    double efficiency = 1; ///< between the battery and the shaft, either way

    [[nodiscard]] bool electric() const noexcept { return curves.idle_speed == 0; }
};

struct EngineCommands {
    double throttle = 0;
    double torque_limit = unlimited; ///< N·m, asked by an assist
    double drag_relief = 0;          ///< the share of its motoring drag that an assist asks it to make up
    double regeneration = 0;         ///< N·m of braking asked of a motor
    double brake = 0;                ///< the engine brake's lever
    bool brake_cut = false;          ///< a wheel is losing grip: no engine brake or regeneration
    bool ignition_off = false;
    bool starter = false;
};

struct EngineState {
    bool running = true;
    double throttle = 0;    ///< after the response lag
    double idle_torque = 0; ///< N·m that the idle controller adds
    double braking = 0;     ///< N·m of engine brake or asked-for regeneration
    double torque = 0;      ///< N·m at the crankshaft
    double demand = 0;      ///< N·m that the driver's pedal alone would give
    double friction = 0;    ///< N·m that a dead engine resists with
    double consumption = 0; ///< kg/s of fuel, or W from the battery
    double consumed = 0;    ///< kg or J
};

/// The nearest notch of a lever with this many stages; with none, the lever itself.
inline double nearest_notch(double lever, int stages) noexcept {
    const int notch = static_cast<int>(2 * lever * stages + 1) / 2;
    return stages > 0 ? static_cast<double>(notch) / stages : lever;
}

class Engine {
public:
    Engine(const EngineSettings& settings, double step, SignalTable& table);

    /// `speed` is in rad/s.
    void update(EngineState& state, double speed, const EngineCommands& commands) const noexcept;
    void publish(const EngineState& state, double speed, std::span<double> signals) const noexcept;

    /// The steady torque, in N·m.
    [[nodiscard]] double torque(double speed, double throttle) const noexcept {
        return settings_.table(speed, throttle);
    }
    [[nodiscard]] const EngineSettings& settings() const noexcept { return settings_; }

private:
    void run_combustion(EngineState& state, double speed, const EngineCommands& commands) const noexcept;
    void run_motor(EngineState& state, double speed, const EngineCommands& commands) const noexcept;
    void limit_torque(EngineState& state, double speed, double limit) const noexcept;

    EngineSettings settings_;
    double step_;
    Lag response_;
    Lag brake_response_;
    double idle_limit_;    ///< N·m
    double idle_gain_ = 0; ///< N·m added in one step for each rad/s below idle
    OutputGroup<6> outputs_;
    OutputGroup<2> consumption_outputs_;
};

} // namespace driveloop
