#pragma once

#include "io/udp/udp_counts.h"
#include "io/udp/udp_settings.h"
#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <memory>
#include <string>

namespace driveloop {

/// The simulator's end of the UDP link. Its own thread does all the sending and receiving.
class UdpLink final : public Port {
public:
    /// Binds the socket and starts to serve; throws BadInput if the port or a destination cannot be used.
    /// `table` must outlive the link, and `step` is in s. With `lockstep` the cockpit's inputs pace the run.
    UdpLink(const UdpSettings& settings, const SignalTable& table, double step, bool lockstep);
    ~UdpLink() override;

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    bool await_ready() override;
    [[nodiscard]] bool finished() const noexcept override;
    [[nodiscard]] bool moves_hardware() const noexcept override { return true; }

    /// Sends the last frame, brings what moves hardware to rest, says goodbye and stops. Call it after the
    /// last tick; the destructor does if need be.
    void close();

    /// As "127.0.0.1:28700".
    [[nodiscard]] std::string address() const;
    /// For any thread but the loop's.
    [[nodiscard]] UdpCounts counts() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace driveloop
