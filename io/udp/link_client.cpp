#include "io/udp/link_client.h"

#include <algorithm>

namespace driveloop {
namespace {

/// Loopback for a simulator on this host; otherwise whichever address leads to it.
IpAddress facing(IpAddress simulator) {
    if (!simulator.is_loopback()) {
        std::fill(simulator.bytes.end() - (simulator.is_v4() ? 4 : 16), simulator.bytes.end(), 0);
    }
    return simulator;
}

} // namespace

LinkClient::LinkClient(const Endpoint& simulator)
    : simulator_(simulator), socket_({facing(simulator.address), 0}) {}

Datagram LinkClient::send(DatagramBody body) {
    Datagram datagram{{run_, ++sent_, monotonic_ns()}, std::move(body)};
    resend(datagram);
    return datagram;
}

void LinkClient::resend(const Datagram& datagram) {
    socket_.send(simulator_, encode(datagram));
}

std::optional<Datagram> LinkClient::receive(std::int64_t deadline) {
    while (true) {
        const auto received = socket_.receive();
        auto datagram = received && received->from == simulator_ ? decode(received->bytes) : std::nullopt;
        if (datagram && datagram->version == link_version &&
            received_.order_of(*datagram) == SequenceCheck::Order::fresh) {
            received_.accept(*datagram);
            return datagram;
        }
        if (monotonic_ns() >= deadline) {
            return std::nullopt;
        }
        if (!received) {
            socket_.wait_until(deadline);
        }
    }
}

} // namespace driveloop
