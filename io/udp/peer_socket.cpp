#include "io/udp/peer_socket.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace driveloop {
namespace {

constexpr int own_queue_bytes = 1 << 20; // the system may grant less
constexpr int longest_queue = 4096;      // datagrams: more than the shared queue holds
constexpr std::size_t mapped_v4_start = 12;
constexpr std::int64_t second = 1'000'000'000;

struct Address {
    union {
        sockaddr any;
        sockaddr_in v4;
        sockaddr_in6 v6{};
    };
    socklen_t size = sizeof(sockaddr_in6);

    /// Keeps the family.
    void point_at(const Endpoint& peer) {
        if (any.sa_family == AF_INET) {
            std::memcpy(&v4.sin_addr, &peer.address.bytes[mapped_v4_start], sizeof v4.sin_addr);
            v4.sin_port = htons(peer.port);
        } else {
            std::memcpy(&v6.sin6_addr, peer.address.bytes.data(), sizeof v6.sin6_addr);
            v6.sin6_port = htons(peer.port);
        }
    }

    bool operator==(const Address& other) const { return std::memcmp(&v6, &other.v6, size) == 0; }
};

void set_option(int socket, int option, int value) {
    setsockopt(socket, SOL_SOCKET, option, &value, sizeof value);
}

/// A second socket on the same port, connected to the peer: the system prefers it for that sender. The port
/// is open to sharing only meanwhile, so another program still finds it in use. Gives -1 on a refusal.
int open_own_queue(int shared, const Endpoint& peer, Address& address) {
    address = {};
    getsockname(shared, &address.any, &address.size);
    const int own = socket(address.any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (own < 0) {
        return -1;
    }
    set_option(own, SO_RCVBUF, own_queue_bytes);
    set_option(own, SO_REUSEADDR, 1);
    set_option(shared, SO_REUSEADDR, 1);
    const bool bound = bind(own, &address.any, address.size) == 0;
    address.point_at(peer);
    const bool connected = bound && connect(own, &address.any, address.size) == 0;
    set_option(shared, SO_REUSEADDR, 0);
    set_option(own, SO_REUSEADDR, 0);
    if (!connected) {
        close(own);
    }
    return connected ? own : -1;
}

} // namespace

struct PeerSocket::Parts {
    explicit Parts(const Endpoint& local) : shared(local), wakes(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
        if (wakes < 0) {
            throw std::system_error(errno, std::generic_category());
        }
    }

    [[nodiscard]] bool has_own_queue() const noexcept { return own >= 0 && earlier == 0; }

    std::optional<UdpSocket::Received> receive_own() {
        while (favourite && has_own_queue()) {
            Address from;
            const ssize_t size = recvfrom(own, buffer.data(), buffer.size(), 0, &from.any, &from.size);
            // Another sender can get in between binding and connecting.
            if (size >= 0 && from == address) {
                return UdpSocket::Received{*favourite,
                                           std::span(buffer).first(static_cast<std::size_t>(size))};
            }
            if (size < 0 && errno != ECONNREFUSED) { // which only says that the peer was not listening
                break;
            }
        }
        return std::nullopt;
    }

    UdpSocket shared;
    int wakes;
    int own = -1;
    std::optional<Endpoint> favourite;
    Address address; ///< the favourite's
    int earlier = 0; ///< reads left in which the shared queue may hold older datagrams of the favourite
    std::int64_t ignoring_until = 0;
    alignas(8) std::array<std::uint8_t, 65536> buffer{};
};

PeerSocket::PeerSocket(const Endpoint& local) : parts_(std::make_unique<Parts>(local)) {}

PeerSocket::~PeerSocket() {
    close(parts_->wakes);
    if (parts_->own >= 0) {
        close(parts_->own);
    }
}

Endpoint PeerSocket::local() const noexcept {
    return parts_->shared.local();
}

int PeerSocket::descriptor() const noexcept {
    return parts_->has_own_queue() ? parts_->own : parts_->shared.descriptor();
}

void PeerSocket::favour(const Endpoint& peer) {
    Parts& parts = *parts_;
    if (parts.favourite == peer) {
        return;
    }
    if (parts.own >= 0) {
        close(parts.own);
    }
    parts.favourite = peer;
    const bool reachable = peer.address.is_v4() || !local().address.is_v4();
    parts.own = reachable ? open_own_queue(parts.shared.descriptor(), peer, parts.address) : -1;
    parts.earlier = longest_queue;
}

void PeerSocket::ignore_others_until(std::int64_t time) noexcept {
    parts_->ignoring_until = time;
}

std::optional<UdpSocket::Received> PeerSocket::receive() {
    Parts& parts = *parts_;
    if (const auto received = parts.receive_own()) {
        return received;
    }
    if (monotonic_ns() < parts.ignoring_until) {
        return std::nullopt;
    }
    const auto received = parts.shared.receive();
    if (parts.earlier == 0) {
        return received;
    }
    parts.earlier = received ? parts.earlier - 1 : 0;
    return received ? received : parts.receive_own();
}

bool PeerSocket::send(const Endpoint& to, std::span<const std::uint8_t> bytes) {
    return parts_->shared.send(to, bytes);
}

void PeerSocket::wait_until(std::int64_t time) {
    const Parts& parts = *parts_;
    const std::int64_t now = monotonic_ns();
    const bool ignoring = now < parts.ignoring_until;
    const std::int64_t until = ignoring ? std::min(time, parts.ignoring_until) : time;
    const std::int64_t wait = std::max<std::int64_t>(until - now, 0);
    const timespec timeout{.tv_sec = wait / second, .tv_nsec = wait % second};
    std::array<pollfd, 3> watched{{{.fd = parts.wakes, .events = POLLIN},
                                   {.fd = parts.has_own_queue() ? parts.own : -1, .events = POLLIN},
                                   {.fd = ignoring ? -1 : parts.shared.descriptor(), .events = POLLIN}}};
    if (ppoll(watched.data(), watched.size(), &timeout, nullptr) > 0 && watched[0].revents != 0) {
        eventfd_t count = 0;
        eventfd_read(parts.wakes, &count);
    }
}

void PeerSocket::wake() noexcept {
    eventfd_write(parts_->wakes, 1);
}

} // namespace driveloop
