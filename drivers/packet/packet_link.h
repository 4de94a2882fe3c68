#pragma once

#include "drivers/packet/packet_settings.h"
#include "io/packet/packet_codec.h"

#include <functional>
#include <memory>

namespace driveloop {

/// What became of a device's packets. A datagram is counted once: accepted, or under a reason.
struct PacketCounts {
    std::uint64_t sent = 0;
    std::uint64_t not_sent = 0;  ///< the port was gone, or still busy with the one before
    std::uint64_t saturated = 0; ///< sent with a number that did not fit its field
    std::uint64_t accepted = 0;
    std::uint64_t malformed = 0;
    std::uint64_t bad_checksum = 0;
    std::uint64_t out_of_range = 0;
    std::uint64_t stale = 0;
    std::uint64_t foreign = 0;       ///< from a host that is not allowed, or from a second sender
    std::uint64_t skipped_bytes = 0; ///< of a serial port, which belonged to no whole and sound packet
    std::uint64_t silences = 0;
    std::uint64_t unplugged = 0;
};

/// Carries whole packets over UDP or a serial port, for one thread. Nothing here waits.
class PacketLink {
public:
    /// Gives whether it accepted the packet.
    using Listener = std::function<bool(std::span<const std::uint8_t>)>;

    PacketLink() = default;
    PacketLink(const PacketLink&) = delete;
    PacketLink& operator=(const PacketLink&) = delete;
    virtual ~PacketLink() = default;

    /// Its device or addresses, for the user.
    [[nodiscard]] virtual std::string place() const = 0;
    /// False while a serial port is unplugged.
    [[nodiscard]] virtual bool connected() const noexcept { return true; }
    virtual void send(std::span<const std::uint8_t> packet) = 0;
    /// Hands over a bounded number of the packets that have come.
    virtual void receive(const Listener& listener) = 0;
    /// After a silence: the next packet may come from another sender.
    virtual void forget_peer() noexcept {}
};

/// `incoming` is null if nothing is to be received. It and the counts must outlive the link. Throws BadInput.
std::unique_ptr<PacketLink> open_packet_link(const PacketLinkSettings& settings, const PacketCodec* incoming,
                                             PacketCounts& counts);

} // namespace driveloop
