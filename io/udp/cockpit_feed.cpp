#include "io/udp/cockpit_feed.h"

#include <cmath>
#include <utility>

namespace driveloop {

CockpitFeed::CockpitFeed(const SignalTable& table, std::optional<std::int64_t> silence_ns)
    : inputs_(table.inputs()), arm_(table.id("safety.arm")), silence_ns_(silence_ns) {}

void CockpitFeed::apply(const CockpitState& state, Tick& tick) noexcept {
    const Fault fault = next_fault(state, tick.wall_ns);
    if (is_failure(fault) || tick.trip == Fault::none) {
        tick.raise(fault);
    }

    // Each rising edge becomes a pulse of one tick, beside the pedals as they stood when it was sent.
    const bool pulse = fault == Fault::none && !pulsed_ && state.arming_number > arming_given_;
    if (std::exchange(pulsed_, pulse) || pulse) {
        tick.inputs[arm_] = pulse ? 1 : 0;
    }
    if (pulse) {
        arming_given_ = state.arming_number;
    }
    // An arming that is still to be given must not be overtaken by a later command.
    const CockpitCommand& command =
        pulse || state.arming_number > arming_given_ ? state.arming : state.latest;
    for (std::size_t place = 0; place < inputs_.size(); ++place) {
        if (!std::isnan(command.values[place])) {
            tick.inputs[inputs_[place]] = command.values[place];
        }
    }
    applied_ = command.stamp;
}

Fault CockpitFeed::next_fault(const CockpitState& state, std::int64_t now) noexcept {
    if (std::exchange(interruptions_raised_, state.interruptions) != state.interruptions || !state.live) {
        return state.interruption;
    }
    if (silence_ns_ && now - state.heard_ns > *silence_ns_) {
        arming_given_ = state.commands; // one from before the silence no longer counts
        return Fault::cockpit_silent;
    }
    return Fault::none;
}

} // namespace driveloop
