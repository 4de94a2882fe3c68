#include "drivers/packet/packet_link.h"

#include "drivers/link/device_link.h"
#include "io/udp/peer_socket.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace driveloop {
namespace {

constexpr int most_datagrams_at_once = 256;

class DatagramLink final : public PacketLink {
public:
    DatagramLink(const PacketLinkSettings& settings, PacketCounts& counts)
        : settings_(settings), socket_(settings.local), counts_(&counts) {}

    [[nodiscard]] std::string place() const override {
        return to_string(socket_.local()) + (settings_.to ? " to " + to_string(*settings_.to) : "");
    }

    void send(std::span<const std::uint8_t> packet) override {
        if (const std::optional<Endpoint> to = settings_.to ? settings_.to : peer_) {
            ++(socket_.send(*to, packet) ? counts_->sent : counts_->not_sent);
        }
    }

    void receive(const Listener& listener) override {
        for (int taken = 0; taken < most_datagrams_at_once; ++taken) {
            const std::optional<UdpSocket::Received> datagram = socket_.receive();
            if (!datagram) {
                return;
            }
            if (!hears(datagram->from)) {
                ++counts_->foreign;
            } else if (listener(datagram->bytes)) {
                peer_ = datagram->from;
                socket_.favour(datagram->from);
            }
        }
    }

    void forget_peer() noexcept override { peer_.reset(); }

private:
    [[nodiscard]] bool hears(const Endpoint& from) const {
        if (peer_) {
            return from == *peer_;
        }
        return settings_.allow.empty() ? from.address.is_loopback()
                                       : std::ranges::count(settings_.allow, from.address) > 0;
    }

    PacketLinkSettings settings_;
    PeerSocket socket_;
    PacketCounts* counts_;
    std::optional<Endpoint> peer_;
};

class SerialLink final : public PacketLink {
public:
    SerialLink(const PacketLinkSettings& settings, const PacketCodec* incoming, PacketCounts& counts)
        : port_({.device = settings.device, .baud = settings.baud, .origin = settings.origin}),
          counts_(&counts) {
        if (incoming) {
            framer_.emplace(*incoming);
        }
    }

    [[nodiscard]] std::string place() const override { return port_.settings().device; }
    [[nodiscard]] bool connected() const noexcept override { return port_.plugged_in(); }

    void send(std::span<const std::uint8_t> packet) override {
        ++(port_.send(packet) ? counts_->sent : counts_->not_sent);
    }

    void receive(const Listener& listener) override {
        const auto bytes = port_.receive();
        const bool lost = std::exchange(was_connected_, connected()) && !connected();
        counts_->unplugged += lost ? 1 : 0;
        if (framer_ && lost) {
            framer_->clear();
        }
        if (!framer_ || !bytes) {
            return;
        }
        for (const std::uint8_t byte : *bytes) {
            if (const std::span<const std::uint8_t> packet = framer_->feed(byte); !packet.empty()) {
                listener(packet);
            }
        }
        counts_->skipped_bytes = framer_->skipped();
    }

private:
    DeviceLink port_;
    PacketCounts* counts_;
    std::optional<PacketFramer> framer_;
    bool was_connected_ = true;
};

} // namespace

std::unique_ptr<PacketLink> open_packet_link(const PacketLinkSettings& settings, const PacketCodec* incoming,
                                             PacketCounts& counts) {
    if (!settings.device.empty()) {
        return std::make_unique<SerialLink>(settings, incoming, counts);
    }
    try {
        return std::make_unique<DatagramLink>(settings, counts);
    } catch (const std::system_error& error) {
        throw BadInput(
            settings.origin,
            fmt::format("cannot listen on {}: {}", to_string(settings.local), error.code().message()),
            "Set listen to one of this host's own addresses and a port that is free.");
    }
}

} // namespace driveloop
