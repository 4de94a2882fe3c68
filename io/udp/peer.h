#pragma once

#include "io/udp/datagram.h"
#include "io/udp/udp_socket.h"

#include <array>
#include <optional>

namespace driveloop {

/// Tells a sender's new datagrams from those that the network has delayed or doubled.
class SequenceCheck {
public:
    enum class Order : std::uint8_t { fresh, repeated, stale };

    /// Inputs are ordered apart from requests, so that neither can outdate the other.
    [[nodiscard]] Order order_of(const Datagram& datagram) const;
    void accept(const Datagram& datagram);

    [[nodiscard]] std::uint64_t run() const noexcept { return run_; }

private:
    std::uint64_t run_ = 0;
    std::uint64_t last_command_ = 0;
    std::uint64_t last_request_ = 0;
    std::array<std::uint64_t, 8> former_runs_{};
};

struct Subscription {
    Subscribe request;
    std::uint64_t run = 0; ///< of the peer, when it asked
    std::vector<SignalId> signals;
    std::optional<std::uint64_t> sent_tick;
    std::int64_t sent_ns = 0;
};

/// One address and port that the link exchanges datagrams with.
struct Peer {
    Endpoint endpoint;
    SequenceCheck received;
    std::int64_t heard_ns = 0;
    std::int64_t next_refusal_ns = 0;
    Subscription subscription;
};

} // namespace driveloop
