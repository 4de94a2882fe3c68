#include "drivers/can/byte_streams.h"

#include "drivers/link/baud_rate.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <termios.h>

#include <fmt/core.h>

#include <cstring>

namespace driveloop {
namespace {

constexpr int on = 1;
constexpr std::size_t mapped_v4_start = 12;

struct SocketAddress {
    SocketAddress() = default;
    explicit SocketAddress(const Endpoint& endpoint) {
        const auto& bytes = endpoint.address.bytes;
        if (endpoint.address.is_v4()) {
            v4 = {.sin_family = AF_INET, .sin_port = htons(endpoint.port)};
            std::memcpy(&v4.sin_addr, &bytes[mapped_v4_start], sizeof v4.sin_addr);
        } else {
            v6 = {.sin6_family = AF_INET6, .sin6_port = htons(endpoint.port)};
            std::memcpy(&v6.sin6_addr, bytes.data(), bytes.size());
        }
    }

    [[nodiscard]] Endpoint endpoint() const {
        Endpoint result{loopback, ntohs(v6.sin6_port)};
        if (any.sa_family == AF_INET) {
            std::memcpy(&result.address.bytes[mapped_v4_start], &v4.sin_addr, sizeof v4.sin_addr);
        } else {
            std::memcpy(result.address.bytes.data(), &v6.sin6_addr, sizeof v6.sin6_addr);
        }
        return result;
    }

    union {
        sockaddr any;
        sockaddr_in v4;
        sockaddr_in6 v6{};
    };
    socklen_t size = sizeof(sockaddr_in6);
};

/// Without the delay in which TCP gathers small writes. An accepted connection inherits that.
Descriptor tcp_socket(const SocketAddress& address) {
    Descriptor tcp(socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    setsockopt(tcp.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return tcp;
}

} // namespace

Descriptor open_serial_port(const std::string& path, int baud, const Origin& origin) {
    Descriptor port(open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    termios mode{};
    if (!port || tcgetattr(port.get(), &mode) != 0) {
        throw BadInput(origin, fmt::format("cannot use {} as a serial port: {}", path, last_system_error()),
                       "Plug the adapter in, find it under /dev/serial/by-id, and join the group dialout.");
    }
    if (flock(port.get(), LOCK_EX | LOCK_NB) != 0) {
        throw BadInput(origin, fmt::format("another program is using {}", path), "End that program first.");
    }
    cfmakeraw(&mode);
    mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~tcflag_t{CSTOPB | CRTSCTS};
    tcsetattr(port.get(), TCSANOW, &mode);
    if (!set_baud_rate(port.get(), baud)) {
        throw BadInput(origin, fmt::format("{} cannot run at {} baud", path, baud),
                       "Give a rate that the adapter has, such as 115200 or 921600.");
    }
    tcflush(port.get(), TCIFLUSH);
    return port;
}

Descriptor listen_on_tcp(Endpoint& local, const Origin& origin) {
    SocketAddress address(local);
    Descriptor listener = tcp_socket(address);
    setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (!listener || bind(listener.get(), &address.any, address.size) != 0 ||
        listen(listener.get(), 16) != 0) {
        throw BadInput(origin, fmt::format("cannot listen on {}: {}", to_string(local), last_system_error()),
                       "Set listen to one of this host's own addresses and a port that is free.");
    }
    getsockname(listener.get(), &address.any, &address.size);
    local = address.endpoint();
    return listener;
}

Descriptor accept_tcp(const Descriptor& listener, IpAddress& from) {
    SocketAddress address;
    Descriptor connection(accept4(listener.get(), &address.any, &address.size, SOCK_NONBLOCK | SOCK_CLOEXEC));
    setsockopt(connection.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    from = address.endpoint().address;
    return connection;
}

Descriptor begin_tcp_connection(const Endpoint& to) {
    const SocketAddress address(to);
    Descriptor tcp = tcp_socket(address);
    if (!tcp) {
        return tcp;
    }
    return connect(tcp.get(), &address.any, address.size) == 0 || errno == EINPROGRESS ? std::move(tcp)
                                                                                       : Descriptor();
}

bool is_connected(const Descriptor& socket) {
    SocketAddress peer;
    SocketAddress own;
    // A socket that dials a free port of its own host can meet itself.
    return getpeername(socket.get(), &peer.any, &peer.size) == 0 &&
           getsockname(socket.get(), &own.any, &own.size) == 0 && peer.endpoint() != own.endpoint();
}

} // namespace driveloop
