#pragma once

#include "rt_core/driveline/engine_table.h"
#include "rt_core/math/scalar.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

struct EngineSettings {
    EngineCurves curves;
    double inertia = 0;      ///< kg·m², with the flywheel and the converter's pump
    double response_lag = 0; ///< s
};

struct EngineState {
    double throttle = 0;    ///< after the response lag
    double idle_torque = 0; ///< N·m that the idle controller adds
    double torque = 0;      ///< N·m at the crankshaft
    double demand = 0;      ///< N·m that the driver's pedal alone would give
};

class Engine {
public:
    Engine(const EngineSettings& settings, double step, SignalTable& table);

    /// `speed` is in rad/s, and `torque_limit` is an assist's request in N·m.
    void update(EngineState& state, double speed, double throttle, double torque_limit) const noexcept;
    void publish(const EngineState& state, double speed, std::span<double> signals) const noexcept {
        outputs_.write(signals, speed, state.torque, state.demand);
    }

    /// The steady torque, in N·m.
    [[nodiscard]] double torque(double speed, double throttle) const noexcept {
        return table_(speed, throttle);
    }
    [[nodiscard]] const EngineSettings& settings() const noexcept { return settings_; }

private:
    EngineSettings settings_;
    Map table_;
    Lag response_;
    double idle_gain_;  ///< N·m added in one step for each rad/s below idle
    double idle_limit_; ///< N·m
    OutputGroup<3> outputs_;
};

} // namespace driveloop
