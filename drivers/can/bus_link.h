#pragma once

#include "drivers/can/transport.h"
#include "io/can/bus_settings.h"
#include "rt_core/loop/ring.h"

#include <atomic>
#include <memory>
#include <vector>

namespace driveloop {

/// One bus of a rig.
struct BusRig {
    BusSettings bus;
    TransportSettings transport;
};

/// Stands between a bus's transport and the tick. The tick uses the two rings, and one thread at a time the
/// rest.
class BusLink {
public:
    /// The rig must outlive it. Throws BadInput.
    explicit BusLink(const BusRig& rig);

    Ring<CanFrame> inbox;
    Ring<CanFrame> outbox;
    /// For any thread.
    [[nodiscard]] std::uint64_t lost() const noexcept {
        return inbox.lost() + outbox.lost() + lost_.load(std::memory_order_relaxed);
    }

    /// Passes on all that has come and all that is to go.
    void exchange();
    /// Like it, for the lockstep clock. Gives false while an answer is awaited. Frames that come after the
    /// last answer are held back until the next question, so that what a tick takes in never depends on
    /// timing.
    bool exchange_in_step();
    /// Attends to the connection, and drops what has come.
    void idle();

    [[nodiscard]] const CanTransport& transport() const noexcept { return *transport_; }

private:
    /// Gives the frames that went.
    const std::vector<CanFrame>& send();
    void note_losses() noexcept { lost_.store(transport_->lost, std::memory_order_relaxed); }

    const BusRig* rig_;
    std::unique_ptr<CanTransport> transport_;
    std::atomic<std::uint64_t> lost_{0};
    std::vector<CanFrame> going_;
    std::vector<CanFrame> come_;
    std::vector<const ReceivedMessage*> awaited_;
    std::int64_t give_up_at_ = 0; ///< ns
    bool given_up_ = false;       ///< until the next answer comes
};

} // namespace driveloop
