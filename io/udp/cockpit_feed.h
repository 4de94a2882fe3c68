#pragma once

#include "io/udp/cockpit_state.h"
#include "rt_core/signals/port.h"

#include <optional>

namespace driveloop {

/// The loop's side of the cockpit: turns its state into the inputs and the fault of each tick.
class CockpitFeed {
public:
    /// Given `silence_ns`, it watches for silence too, in case the link's own thread is held up.
    CockpitFeed(const SignalTable& table, std::optional<std::int64_t> silence_ns);

    void apply(const CockpitState& state, Tick& tick) noexcept;

    [[nodiscard]] const Stamp& applied() const noexcept { return applied_; }

private:
    Fault next_fault(const CockpitState& state, std::int64_t now) noexcept;

    std::vector<SignalId> inputs_;
    SignalId arm_;
    std::optional<std::int64_t> silence_ns_;
    std::uint64_t interruptions_raised_ = 0;
    std::uint64_t arming_given_ = 0;
    bool pulsed_ = false;
    Stamp applied_;
};

} // namespace driveloop
