#pragma once

#include "io/udp/datagram.h"
#include "io/udp/peer.h"
#include "io/udp/udp_socket.h"

namespace driveloop {

/// A peer's end of the link, for one thread.
class LinkClient {
public:
    explicit LinkClient(const Endpoint& simulator);

    /// Gives the datagram as it was sent, for resend().
    Datagram send(DatagramBody body);
    void resend(const Datagram& datagram);

    /// The simulator's next datagram, or nothing if none has come by `deadline` (monotonic, in ns).
    /// Those that are foreign, malformed or out of order are passed over.
    std::optional<Datagram> receive(std::int64_t deadline);

    [[nodiscard]] std::uint64_t run() const noexcept { return run_; }
    [[nodiscard]] const Endpoint& simulator() const noexcept { return simulator_; }

private:
    Endpoint simulator_;
    UdpSocket socket_;
    std::uint64_t run_ = draw_run_identity();
    std::uint64_t sent_ = 0;
    SequenceCheck received_;
};

} // namespace driveloop
