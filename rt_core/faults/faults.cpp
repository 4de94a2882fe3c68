#include "rt_core/faults/faults.h"

#include "rt_core/signals/output_group.h"

#include <array>

namespace driveloop {
namespace {

/// `elapsed` is the time since the fault began, in s.
double struck(const SignalFault& fault, const SignalFaultState& state, double delayed, double elapsed,
              std::uint64_t tick) noexcept {
    using enum SignalFault::Kind;
    switch (fault.kind) {
    case freeze:
        return state.last_good;
    case force:
        return fault.value;
    case offset:
        return state.sound + fault.value;
    case gain:
        return state.sound * fault.value;
    case ramp:
        return state.sound + limited(fault.value * elapsed, fault.limit);
    case noise:
        return state.sound + fault.value * fault.noise.normal(tick);
    case delay:
        break;
    }
    return delayed;
}

} // namespace

Faults::Faults(std::vector<FaultSettings> settings, double step, SignalTable& table) : step_(step) {
    for (FaultSettings& fault : settings) {
        for (const SignalFault& effect : fault.signals) {
            (effect.input ? on_inputs_ : on_outputs_).push_back({faults_.size(), effect});
        }
        faults_.push_back(
            {fault.name, std::move(fault.trigger), fault.enabled,
             add_switch(table, "fault." + fault.name + ".on", "1 sets the fault off by hand, and 0 ends it"),
             table.add_output({fault_active_signal(fault.name), "1", "1 while it acts", whole_number})});
    }
}

FaultState Faults::initial_state(std::size_t signal_count) const {
    const auto states_of = [](const std::vector<Target>& targets) {
        std::vector<SignalFaultState> states;
        states.reserve(targets.size());
        for (const Target& target : targets) {
            states.push_back({.line = DelayLine(target.effect.delay)});
        }
        return states;
    };
    return {.triggers = std::vector<FaultTriggerState>(faults_.size()),
            .on_inputs = states_of(on_inputs_),
            .on_outputs = states_of(on_outputs_),
            .inputs = std::vector<double>(on_inputs_.empty() ? 0 : signal_count)};
}

std::span<const double> Faults::begin_tick(FaultState& state, std::uint64_t tick,
                                           std::span<const double> inputs,
                                           std::span<double> signals) const noexcept {
    state.tick = tick;
    const std::array time{static_cast<double>(tick) * step_};
    for (std::size_t f = 0; f < faults_.size(); ++f) {
        if (const Timed& fault = faults_[f]; fault.enabled) {
            update_trigger(state.triggers[f], fault.trigger, tick, inputs[fault.by_hand] >= 0.5,
                           {signals, time});
        }
    }
    for (std::size_t f = 0; f < faults_.size(); ++f) {
        signals[faults_[f].active] = as_number(state.triggers[f].active());
    }
    if (on_inputs_.empty()) {
        return inputs;
    }
    std::ranges::copy(inputs, state.inputs.begin());
    strike(on_inputs_, state, state.on_inputs, state.inputs);
    return state.inputs;
}

void Faults::restore_outputs(const FaultState& state, std::span<double> signals) const noexcept {
    for (std::size_t t = on_outputs_.size(); t-- > 0;) {
        signals[on_outputs_[t].effect.signal] = state.on_outputs[t].sound;
    }
}

void Faults::strike(const std::vector<Target>& targets, const FaultState& state,
                    std::vector<SignalFaultState>& states, std::span<double> values) const noexcept {
    for (std::size_t t = 0; t < targets.size(); ++t) {
        const SignalFault& fault = targets[t].effect;
        const FaultTriggerState& trigger = state.triggers[targets[t].fault];
        SignalFaultState& own = states[t];
        double& value = values[fault.signal];
        own.sound = value;
        const double delayed = own.line.pass(value);
        if (!trigger.active() || state.tick == 0) {
            own.last_good = value;
        }
        if (trigger.active()) {
            value = struck(fault, own, delayed, static_cast<double>(state.tick - trigger.began) * step_,
                           state.tick);
            value = fault.whole ? std::round(value) : value;
        }
    }
}

std::vector<std::string> Faults::not_begun(const FaultState& state) const {
    std::vector<std::string> names;
    for (std::size_t f = 0; f < state.triggers.size(); ++f) {
        const std::optional<std::uint64_t>& due = state.triggers[f].due;
        if (faults_[f].enabled && faults_[f].trigger.automatic && (!due || *due > state.tick)) {
            names.push_back(faults_[f].name);
        }
    }
    return names;
}

} // namespace driveloop
