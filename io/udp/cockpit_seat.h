#pragma once

#include "io/udp/cockpit_state.h"
#include "io/udp/udp_socket.h"

namespace driveloop {

/// Decides which peer is the cockpit, and gathers what it asks for. Times are monotonic, in ns.
class CockpitSeat {
public:
    /// In lockstep, silence frees the seat for another peer but is no fault.
    CockpitSeat(const SignalTable& table, std::int64_t silence_ns, bool lockstep);

    [[nodiscard]] const CockpitState& state() const noexcept { return state_; }
    [[nodiscard]] bool is_held_by(const Endpoint& peer) const noexcept;
    [[nodiscard]] const Endpoint& holder() const noexcept { return holder_; }
    [[nodiscard]] bool is_open_to(const Endpoint& peer, std::int64_t now) const noexcept;

    /// The names that a cockpit may set.
    [[nodiscard]] std::vector<std::string> input_names() const;
    [[nodiscard]] bool takes(const std::string& name) const { return places_.contains(name); }

    /// For a peer that the seat is open to, and names that it takes.
    void obey(const Endpoint& peer, const Stamp& stamp, const Inputs& inputs, std::int64_t now);
    /// The cockpit is still there, though it has nothing new to ask.
    void keep_alive(std::int64_t now) noexcept { state_.heard_ns = now; }
    void notice_silence(std::int64_t now);
    void vacate(Fault reason);

private:
    void seat(const Endpoint& peer, std::uint64_t run);

    std::map<std::string, std::size_t, std::less<>> places_;
    std::size_t arm_place_ = 0;
    std::int64_t silence_ns_;
    bool lockstep_;
    Endpoint holder_;
    bool arm_released_ = false; ///< this cockpit's last word on `safety.arm` was 0
    CockpitState state_;
};

} // namespace driveloop
