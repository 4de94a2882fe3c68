#pragma once

#include "drivers/can/descriptor.h"
#include "drivers/link/link_settings.h"
#include "io/udp/peer_socket.h"

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace driveloop {

using LinkBytes = std::span<const std::uint8_t>;

/// Carries packets to and from one device, for one thread. Nothing waits, and no packet is kept to be sent
/// late. A serial port that has gone is opened again when it returns.
class DeviceLink {
public:
    /// Throws BadInput, also if another program holds the serial port.
    explicit DeviceLink(LinkSettings settings);

    [[nodiscard]] const LinkSettings& settings() const noexcept { return settings_; }
    [[nodiscard]] bool plugged_in() const noexcept { return socket_ || port_; }

    /// Gives false if the packet was dropped.
    bool send(LinkBytes packet);
    /// A datagram from the device, or the serial port's next bytes; valid until the next call.
    std::optional<LinkBytes> receive();

    /// Datagrams from elsewhere, which receive() passes over.
    [[nodiscard]] std::uint64_t foreign() const noexcept { return foreign_; }

private:
    void open_port();
    bool has_port();
    bool finish_packet();
    void note_error();

    LinkSettings settings_;
    std::optional<PeerSocket> socket_;
    Descriptor port_;
    std::int64_t next_try_ns_ = 0;
    std::vector<std::uint8_t> unsent_; ///< the end of a packet that the port took only part of
    std::array<std::uint8_t, 1024> buffer_{};
    std::uint64_t foreign_ = 0;
};

} // namespace driveloop
