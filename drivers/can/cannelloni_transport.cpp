#include "drivers/can/transport.h"
#include "io/can/cannelloni.h"
#include "io/udp/peer_socket.h"

#include <fmt/core.h>

#include <system_error>

namespace driveloop {
namespace {

constexpr int most_read_at_once = 256;

class Cannelloni final : public CanTransport {
public:
    Cannelloni(const Endpoint& local, const Endpoint& peer) : socket_(local), peer_(peer) {
        socket_.favour(peer);
    }

    void receive(std::vector<CanFrame>& frames) override {
        for (int count = 0; count < most_read_at_once; ++count) {
            const auto datagram = socket_.receive();
            if (!datagram) {
                return;
            }
            const auto sequence = datagram->from.address == peer_.address
                                      ? unpack_cannelloni(datagram->bytes, frames)
                                      : std::nullopt;
            if (!sequence) {
                ++errors;
                continue;
            }
            socket_.favour(datagram->from); // a gateway need not send from the port that it listens on
            // Each missing datagram held a frame at least. A step back is a peer that has started again.
            const auto skipped = static_cast<std::uint8_t>(*sequence - expected_.value_or(*sequence));
            lost += skipped < 128 ? skipped : 0;
            expected_ = static_cast<std::uint8_t>(*sequence + 1);
        }
    }

    void send(std::span<const CanFrame> frames) override {
        while (!frames.empty()) {
            const std::size_t before = frames.size();
            const std::vector<std::uint8_t> datagram = pack_cannelloni(frames, sequence_++);
            lost += socket_.send(peer_, datagram) ? 0 : before - frames.size();
        }
    }

    [[nodiscard]] int descriptor() const noexcept override { return socket_.descriptor(); }
    [[nodiscard]] std::string place() const override {
        return fmt::format("cannelloni on {} to {}", to_string(socket_.local()), to_string(peer_));
    }

private:
    PeerSocket socket_;
    Endpoint peer_;
    std::uint8_t sequence_ = 0;
    std::optional<std::uint8_t> expected_;
};

} // namespace

std::unique_ptr<CanTransport> open_cannelloni(const TransportSettings& settings) {
    const Endpoint local = settings.listen.value_or(Endpoint{loopback, default_cannelloni_port});
    try {
        return std::make_unique<Cannelloni>(local, settings.to.value_or(Endpoint{}));
    } catch (const std::system_error& error) {
        throw BadInput(settings.origin,
                       fmt::format("cannot listen on {}: {}", to_string(local), error.code().message()),
                       "Set listen to one of this host's own addresses and a port that is free.");
    }
}

} // namespace driveloop
