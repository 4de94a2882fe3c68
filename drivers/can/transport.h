#pragma once

#include "io/can/frame.h"
#include "io/text/problems.h"
#include "io/udp/udp_socket.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace driveloop {

inline constexpr std::uint16_t default_slcan_port = 28710;
inline constexpr std::uint16_t default_cannelloni_port = 20000;

/// In the order of the rig's words for them.
enum class TransportKind : std::uint8_t { socketcan, slcan, cannelloni, log, none };

struct TransportSettings {
    TransportKind kind = TransportKind::none;
    std::string interface;          ///< SocketCAN's, or the one of a log that is played
    std::string device;             ///< SLCAN's serial port
    int baud = 115200;              ///< of that port
    std::optional<Endpoint> listen; ///< this end
    std::optional<Endpoint> to;     ///< the other end
    std::vector<IpAddress> allow;   ///< the hosts that may connect; empty means this one only
    std::string log;
    double wait = 30;    ///< s for the other end to be there, before the run
    double patience = 5; ///< s for an answer in lockstep
    Origin origin;

    /// Whether anything outside the program takes part.
    [[nodiscard]] bool is_live() const noexcept {
        return kind != TransportKind::log && kind != TransportKind::none;
    }
};

/// Carries frames to and from other nodes, for one thread. Nothing in it waits.
class CanTransport {
public:
    CanTransport() = default;
    CanTransport(const CanTransport&) = delete;
    CanTransport& operator=(const CanTransport&) = delete;
    CanTransport(CanTransport&&) = delete;
    CanTransport& operator=(CanTransport&&) = delete;
    virtual ~CanTransport() = default;

    /// Adds the frames that have come, and attends to the connection.
    virtual void receive(std::vector<CanFrame>& frames) = 0;
    /// Also goes on with any that found no room before.
    virtual void send(std::span<const CanFrame> frames) = 0;
    /// What to poll for input; below 0 if there is nothing yet.
    [[nodiscard]] virtual int descriptor() const noexcept = 0;
    /// False while a connection has no other end.
    [[nodiscard]] virtual bool connected() const noexcept { return true; }
    /// Such as "SLCAN on 127.0.0.1:28710".
    [[nodiscard]] virtual std::string place() const = 0;

    /// Frames that could not be sent, or that are known not to have come.
    std::uint64_t lost = 0;
    /// Lines and datagrams that made no sense or came from a stranger, and errors that the bus reported.
    std::uint64_t errors = 0;
};

/// Of a live kind. `bit_rate` is in bit/s. Throws BadInput.
std::unique_ptr<CanTransport> open_transport(const TransportSettings& settings, double bit_rate);

std::unique_ptr<CanTransport> open_socketcan(const TransportSettings& settings);
/// SocketCAN's framing on an open socket that keeps messages apart. It takes over the descriptor.
std::unique_ptr<CanTransport> adopt_socketcan(int descriptor, const std::string& name);
std::unique_ptr<CanTransport> open_slcan(const TransportSettings& settings, double bit_rate);
std::unique_ptr<CanTransport> open_cannelloni(const TransportSettings& settings);

/// Returns when one of the descriptors has input, or after `ns`.
void await_input(std::span<const int> descriptors, std::int64_t ns);

} // namespace driveloop
