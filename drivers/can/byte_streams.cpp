#include "drivers/can/byte_streams.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <termios.h>

#include <fmt/core.h>

#include <algorithm>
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

speed_t speed_code(int baud, const Origin& origin) {
    constexpr auto codes = std::to_array<std::pair<int, speed_t>>({{9600, B9600},
                                                                   {19200, B19200},
                                                                   {38400, B38400},
                                                                   {57600, B57600},
                                                                   {115200, B115200},
                                                                   {230400, B230400},
                                                                   {460800, B460800},
                                                                   {500000, B500000},
                                                                   {921600, B921600},
                                                                   {1000000, B1000000},
                                                                   {2000000, B2000000},
                                                                   {3000000, B3000000}});
    const auto* found = std::ranges::find(codes, baud, &std::pair<int, speed_t>::first);
    if (found == codes.end()) {
        throw BadInput(origin, fmt::format("no serial port runs at {} baud", baud),
                       "Give a usual rate from 9600 to 3000000, such as 115200 or 921600.");
    }
    return found->second;
}

} // namespace

Descriptor open_serial_port(const std::string& path, int baud, const Origin& origin) {
    const speed_t speed = speed_code(baud, origin);
    Descriptor port(open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    termios mode{};
    if (!port || tcgetattr(port.get(), &mode) != 0) {
        throw BadInput(origin, fmt::format("cannot use {} as a serial port: {}", path, last_system_error()),
                       "Plug the adapter in, find it under /dev/serial/by-id, and join the group dialout.");
    }
    cfmakeraw(&mode);
    mode.c_cflag |= CLOCAL | CREAD;
    cfsetspeed(&mode, speed);
    tcsetattr(port.get(), TCSANOW, &mode);
    tcflush(port.get(), TCIFLUSH);
    return port;
}

Descriptor listen_on_tcp(Endpoint& local, const Origin& origin) {
    SocketAddress address(local);
    Descriptor listener = tcp_socket(address);
    setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (!listener || bind(listener.get(), &address.any, address.size) != 0 ||
        listen(listener.get(), 1) != 0) {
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
