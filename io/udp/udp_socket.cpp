#include "io/udp/udp_socket.h"

#include <utility> // Asio 1.74 uses std::exchange without including this

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>

#include <charconv>
#include <chrono>
#include <system_error>

namespace driveloop {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using ErrorCode = boost::system::error_code;

constexpr int receive_queue_bytes = 1 << 20; // rides out a burst; the system may grant less

asio::ip::address_v6 to_v6(const IpAddress& address) {
    return asio::ip::address_v6(address.bytes);
}

asio::ip::address to_asio(const IpAddress& address) {
    if (address.is_v4()) {
        return asio::ip::make_address_v4(asio::ip::v4_mapped, to_v6(address));
    }
    return to_v6(address);
}

IpAddress from_asio(const asio::ip::address& address) {
    return {
        (address.is_v4() ? asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6())
            .to_bytes()};
}

} // namespace

std::optional<IpAddress> IpAddress::parse(const std::string& text) {
    ErrorCode error;
    const auto address = asio::ip::make_address(text == "localhost" ? "127.0.0.1" : text, error);
    return error ? std::nullopt : std::optional(from_asio(address));
}

bool IpAddress::is_v4() const {
    return to_v6(*this).is_v4_mapped();
}

bool IpAddress::is_loopback() const {
    return to_asio(*this).is_loopback();
}

bool IpAddress::is_any() const {
    return to_asio(*this).is_unspecified();
}

std::optional<Endpoint> Endpoint::parse(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) {
        return std::nullopt;
    }
    std::string_view host = text.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.find(':') != std::string_view::npos) {
        return std::nullopt;
    }
    const auto address = IpAddress::parse(std::string(host));
    const std::string digits(text.substr(colon + 1));
    std::uint16_t port = 0;
    const char* const end = digits.data() + digits.size();
    if (!address || std::from_chars(digits.data(), end, port).ptr != end || port == 0) {
        return std::nullopt;
    }
    return Endpoint{*address, port};
}

std::string to_string(const IpAddress& address) {
    return to_asio(address).to_string();
}

std::string to_string(const Endpoint& endpoint) {
    const std::string host = to_string(endpoint.address);
    return (endpoint.address.is_v4() ? host : "[" + host + "]") + ":" + std::to_string(endpoint.port);
}

std::int64_t monotonic_ns() noexcept {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct UdpSocket::Parts {
    asio::io_context context{1};
    udp::socket socket{context};
    asio::steady_timer timer{context};
    Endpoint local;
    bool awaiting_datagram = false;
    bool woken = false;
    alignas(8) std::array<std::uint8_t, 65536> buffer{};
};

UdpSocket::UdpSocket(const Endpoint& local) : parts_(std::make_unique<Parts>()) {
    try {
        parts_->socket = udp::socket(parts_->context, udp::endpoint(to_asio(local.address), local.port));
        parts_->socket.non_blocking(true);
        parts_->socket.set_option(udp::socket::receive_buffer_size(receive_queue_bytes));
        parts_->local = {local.address, parts_->socket.local_endpoint().port()};
    } catch (const boost::system::system_error& error) {
        throw std::system_error(error.code().value(), std::generic_category());
    }
}

UdpSocket::~UdpSocket() = default;

Endpoint UdpSocket::local() const noexcept {
    return parts_->local;
}

int UdpSocket::descriptor() const noexcept {
    return parts_->socket.native_handle();
}

std::optional<UdpSocket::Received> UdpSocket::receive() {
    udp::endpoint from;
    ErrorCode error;
    const std::size_t size = parts_->socket.receive_from(asio::buffer(parts_->buffer), from, 0, error);
    if (error) {
        return std::nullopt;
    }
    return Received{{from_asio(from.address()), from.port()}, std::span(parts_->buffer).first(size)};
}

bool UdpSocket::send(const Endpoint& to, std::span<const std::uint8_t> bytes) {
    const asio::ip::address address = parts_->local.address.is_v4() ? to_asio(to.address) : to_v6(to.address);
    ErrorCode error;
    parts_->socket.send_to(asio::buffer(bytes.data(), bytes.size()), {address, to.port}, 0, error);
    return !error;
}

void UdpSocket::wait_until(std::int64_t time) {
    Parts& parts = *parts_;
    if (!std::exchange(parts.awaiting_datagram, true)) {
        parts.socket.async_wait(udp::socket::wait_read, [&parts](const ErrorCode&) {
            parts.awaiting_datagram = false;
            parts.woken = true;
        });
    }
    parts.timer.expires_at(std::chrono::steady_clock::time_point(std::chrono::nanoseconds(time)));
    parts.timer.async_wait([&parts](const ErrorCode& cancelled) { parts.woken = parts.woken || !cancelled; });
    parts.context.restart();
    while (!std::exchange(parts.woken, false)) {
        parts.context.run_one();
    }
}

} // namespace driveloop
