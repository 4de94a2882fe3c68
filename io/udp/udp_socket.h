#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace driveloop {

/// An IPv6 address, or an IPv4 one mapped into that space.
struct IpAddress {
    std::array<std::uint8_t, 16> bytes{};

    /// Takes numeric addresses and "localhost". It looks nothing up.
    static std::optional<IpAddress> parse(const std::string& text);
    [[nodiscard]] bool is_v4() const;
    [[nodiscard]] bool is_loopback() const;
    /// 0.0.0.0 or ::, which stand for every address of this host.
    [[nodiscard]] bool is_any() const;

    auto operator<=>(const IpAddress&) const = default;
};

inline constexpr IpAddress loopback{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 127, 0, 0, 1}};

struct Endpoint {
    IpAddress address;
    std::uint16_t port = 0;

    /// Takes "127.0.0.1:28700" or "[::1]:28700".
    static std::optional<Endpoint> parse(std::string_view text);

    auto operator<=>(const Endpoint&) const = default;
};

std::string to_string(const IpAddress& address);
std::string to_string(const Endpoint& endpoint);

/// The monotonic clock, in ns.
std::int64_t monotonic_ns() noexcept;

/// A UDP socket for one thread. It keeps Boost.Asio, which is slow to compile, to a single source file.
class UdpSocket {
public:
    struct Received {
        Endpoint from;
        std::span<const std::uint8_t> bytes; ///< aligned to 8, and valid until the next receive()
    };

    /// Throws std::system_error if the endpoint cannot be bound.
    explicit UdpSocket(const Endpoint& local);
    UdpSocket(const UdpSocket&) = delete;
    UdpSocket& operator=(const UdpSocket&) = delete;
    UdpSocket(UdpSocket&&) = delete;
    UdpSocket& operator=(UdpSocket&&) = delete;
    ~UdpSocket();

    [[nodiscard]] Endpoint local() const noexcept;
    /// For a thread that waits on several things at once.
    [[nodiscard]] int descriptor() const noexcept;

    /// Neither of these waits.
    std::optional<Received> receive();
    bool send(const Endpoint& to, std::span<const std::uint8_t> bytes);

    /// Returns by the time monotonic_ns() reaches `time`: sooner if a datagram is waiting.
    void wait_until(std::int64_t time);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace driveloop
