#pragma once

#include "io/udp/cockpit_seat.h"
#include "io/udp/motion_guard.h"
#include "io/udp/peer.h"
#include "io/udp/udp_counts.h"
#include "io/udp/udp_settings.h"

#include <functional>

namespace driveloop {

/// The rules of the link: what each datagram does, and what is sent when. It has no socket, thread or clock
/// of its own. Times are monotonic, in ns.
class LinkServer {
public:
    using Send = std::function<bool(const Endpoint&, std::span<const std::uint8_t>)>;

    /// Throws BadInput if a destination names an unknown signal.
    LinkServer(const UdpSettings& settings, const SignalTable& table, double step, bool lockstep, Send send);

    void receive(const Endpoint& from, std::span<const std::uint8_t> bytes, std::int64_t now);
    void take_frame(const LinkFrame& frame, std::int64_t now);
    /// Notices silence and sends what is due. Call it after each frame, and every few ms without one.
    void serve(std::int64_t now);

    /// Stands in for serve() once the run is over. Gives true when all that moves hardware has been brought
    /// to rest, and every peer has had the last frame and a goodbye.
    bool wind_up(std::int64_t now);

    [[nodiscard]] const CockpitState& cockpit() const noexcept { return seat_.state(); }
    [[nodiscard]] bool is_cockpit(const Endpoint& peer) const noexcept { return seat_.is_held_by(peer); }
    [[nodiscard]] const UdpCounts& counts() const noexcept { return counts_; }

private:
    /// The count that a datagram adds to.
    using Verdict = std::uint64_t UdpCounts::*;

    Verdict judge(const Endpoint& from, std::span<const std::uint8_t> bytes);
    Verdict obey(Peer& peer, const Datagram& datagram);
    Verdict subscribe(Peer& peer, const Stamp& stamp, const Subscribe& request);
    Verdict drive(Peer& peer, const Stamp& stamp, const Inputs& inputs);
    Verdict refuse(Peer& peer, Refusal refusal, Verdict verdict = &UdpCounts::refused);
    void answer_again(Peer& peer, const Stamp& stamp);
    Peer& peer_at(const Endpoint& endpoint);

    void stream(bool to_rest);
    void send_outputs(Peer& peer, const LinkFrame& frame, std::span<const double> values, bool stalled);
    void send(const Peer& peer, DatagramBody body);
    [[nodiscard]] bool is_stepping(const Peer& peer) const noexcept;
    void for_each_peer(const std::function<void(Peer&)>& action);

    const SignalTable* table_;
    double step_;
    std::uint32_t ticks_per_input_; ///< 0 unless in lockstep
    bool takes_cockpit_;
    Fault on_goodbye_;
    std::int64_t silence_ns_;
    std::vector<IpAddress> allowed_;
    Send send_;

    std::uint64_t run_ = draw_run_identity();
    std::int64_t now_ = 0;
    std::map<Endpoint, Peer> peers_;
    std::vector<Peer> destinations_;
    CockpitSeat seat_;
    MotionGuard guard_;
    LinkFrame frame_;  ///< has no signals before tick 0
    LinkFrame answer_; ///< the last one given in lockstep
    std::int64_t frame_ns_ = 0;
    UdpCounts counts_;
};

} // namespace driveloop
