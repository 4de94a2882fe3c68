#pragma once

#include "drivers/can/bus_link.h"
#include "io/can/rest_bus.h"
#include "rt_core/loop/loop.h"
#include "rt_core/loop/mailbox.h"

#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace driveloop {

/// A rig's CAN buses. In real time a thread of its own does the sending and receiving, and in lockstep the
/// loop does, between ticks. A log is played on the plant's clock.
class CanPort final : public Port {
public:
    struct Bus {
        struct Logged {
            double time; ///< s after the log's first frame
            CanFrame frame;
        };

        Bus(BusRig settings, const BusPlant& plant);
        /// Such as "SLCAN on 127.0.0.1:28710".
        [[nodiscard]] std::string place() const;

        const BusRig rig;
        RestBus nodes;
        std::unique_ptr<BusLink> link; ///< of a live transport
        std::vector<Logged> log;
        std::size_t played = 0;
    };

    /// Opens the transports, or throws BadInput. `loop_priority` is under SCHED_FIFO.
    CanPort(const std::vector<BusRig>& buses, const BusPlant& plant, Clock clock, int loop_priority);
    ~CanPort() override;

    /// Every frame goes there too from now on. It must outlive the last tick.
    void record_in(Ring<BusFrame>& frames) noexcept { recording_ = &frames; }
    /// Before tick 0: waits for the other end of each connection, or for `stop`. Throws BadInput if one stays
    /// away.
    void start(const std::atomic<bool>& stop);

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    bool await_ready() override;

    /// After the last tick: sends what is left. The buses may be looked at then, or before start().
    void close();
    [[nodiscard]] const std::vector<std::unique_ptr<Bus>>& buses() const noexcept { return buses_; }

private:
    void serve(const std::stop_token& stop);
    void await_links(std::int64_t ns) const;
    void record(std::size_t bus, std::span<const CanFrame> frames, bool sent, const Tick& tick) noexcept;

    std::vector<std::unique_ptr<Bus>> buses_;
    std::vector<BusLink*> links_;
    Clock clock_;
    double step_;
    int loop_priority_;
    Ring<BusFrame>* recording_ = nullptr;
    bool ended_ = false;

    struct Beat {
        std::uint64_t tick = 0;
        std::int64_t wall_ns = 0;
    };
    Mailbox<Beat> beats_;
    std::jthread thread_;
};

} // namespace driveloop
