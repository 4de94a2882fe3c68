#pragma once

#include "io/udp/udp_socket.h"

#include <memory>
#include <optional>
#include <span>

namespace driveloop {

/// A UDP socket on which one sender, the favourite, has a queue of its own and is heard first.
///
/// The system drops whatever finds a queue full, so with one queue a flood would take the place of the real
/// peer's datagrams. It is for one thread, and only wait_until() waits.
class PeerSocket {
public:
    /// Throws std::system_error if the endpoint cannot be bound.
    explicit PeerSocket(const Endpoint& local);
    PeerSocket(const PeerSocket&) = delete;
    PeerSocket& operator=(const PeerSocket&) = delete;
    PeerSocket(PeerSocket&&) = delete;
    PeerSocket& operator=(PeerSocket&&) = delete;
    ~PeerSocket();

    [[nodiscard]] Endpoint local() const noexcept;
    /// What to poll. Once there is a favourite it wakes for no other sender, so look for them now and then.
    [[nodiscard]] int descriptor() const noexcept;

    /// In place of the last one. If the system refuses, the peer is heard like any other sender.
    void favour(const Endpoint& peer);
    /// Until monotonic_ns() reaches `time`, only the favourite is received or waited for.
    void ignore_others_until(std::int64_t time) noexcept;

    std::optional<UdpSocket::Received> receive();
    bool send(const Endpoint& to, std::span<const std::uint8_t> bytes);

    /// Returns by the time monotonic_ns() reaches `time`: sooner if a datagram is waiting, or on wake().
    void wait_until(std::int64_t time);
    /// May be called from any thread. A wake that comes before the wait is not lost.
    void wake() noexcept;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace driveloop
