#pragma once

#include "rt_core/faults/fault_trigger.h"
#include "rt_core/math/scalar.h"
#include "rt_core/sensors/delay_line.h"
#include "rt_core/sensors/noise.h"
#include "rt_core/signals/signal_table.h"

#include <string>

namespace driveloop {

/// What a fault does to one signal. Values are in the signal's unit.
struct SignalFault {
    enum class Kind : std::uint8_t { freeze, force, offset, gain, ramp, noise, delay };

    Kind kind = Kind::freeze;
    SignalId signal = 0;
    bool input = false;
    bool whole = false;
    double value = 0;         ///< forced, added or multiplied by; a ramp's rate per s; the noise's deviation
    double limit = unlimited; ///< the most that a ramp adds or takes away
    std::size_t delay = 0;    ///< ticks
    Noise noise;
};

/// A fault in the plant or on a frame has no signals. Whatever it strikes watches its output.
struct FaultSettings {
    std::string name;
    FaultTrigger trigger;
    bool enabled = true;
    std::vector<SignalFault> signals;
};

/// The output that is 1 while the fault acts.
inline std::string fault_active_signal(const std::string& name) {
    return "fault." + name + ".active";
}

struct SignalFaultState {
    double sound = 0;     ///< the signal as it would be without this fault
    double last_good = 0; ///< before the fault began
    DelayLine line;
};

struct FaultState {
    std::uint64_t tick = 0;
    std::vector<FaultTriggerState> triggers;
    std::vector<SignalFaultState> on_inputs;
    std::vector<SignalFaultState> on_outputs;
    std::vector<double> inputs; ///< with the faults on them, by SignalId
};

/// Begins and ends a run's faults, and puts those on signals into effect. Several on one signal act in turn.
class Faults {
public:
    Faults(std::vector<FaultSettings> settings, double step, SignalTable& table);

    [[nodiscard]] FaultState initial_state(std::size_t signal_count) const;
    /// Sets each fault's output for this tick, and gives the ports' `inputs` with the faults on them.
    std::span<const double> begin_tick(FaultState& state, std::uint64_t tick, std::span<const double> inputs,
                                       std::span<double> signals) const noexcept;
    /// Call it before the outputs are written: one that is not written anew must not be struck twice.
    void restore_outputs(const FaultState& state, std::span<double> signals) const noexcept;
    /// Call it after they are written.
    void strike_outputs(FaultState& state, std::span<double> signals) const noexcept {
        strike(on_outputs_, state, state.on_outputs, signals);
    }
    /// The faults that have a trigger, and that it has not set off so far.
    [[nodiscard]] std::vector<std::string> not_begun(const FaultState& state) const;

private:
    struct Timed {
        std::string name;
        FaultTrigger trigger;
        bool enabled;
        SignalId by_hand;
        SignalId active;
    };
    struct Target {
        std::size_t fault;
        SignalFault effect;
    };

    void strike(const std::vector<Target>& targets, const FaultState& state,
                std::vector<SignalFaultState>& states, std::span<double> values) const noexcept;

    double step_;
    std::vector<Timed> faults_;
    std::vector<Target> on_inputs_;
    std::vector<Target> on_outputs_;
};

} // namespace driveloop
