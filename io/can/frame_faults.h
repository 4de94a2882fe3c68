#pragma once

#include "io/can/bus_settings.h"
#include "io/can/frame_list.h"
#include "rt_core/signals/port.h"

#include <vector>

namespace driveloop {

/// The injected faults on one direction of a bus. Only its constructor allocates.
class FrameFaults {
public:
    /// The settings must outlive it. Throws BadInput.
    FrameFaults(const std::vector<FrameFaultSettings>& settings, const BusPlant& plant);

    /// Adds the frames whose delay is over.
    void release(const Tick& tick, FrameList& out) noexcept;
    /// Adds the frame as the faults leave it, unless they lose or delay it.
    void pass(CanFrame frame, const Tick& tick, FrameList& out) noexcept;

    [[nodiscard]] std::uint64_t faulted() const noexcept { return faulted_; }
    [[nodiscard]] std::uint64_t lost() const noexcept { return lost_; }
    /// The tick in which a fault last acted on a frame, if one has.
    [[nodiscard]] std::optional<std::uint64_t> last_acted() const noexcept { return last_acted_; }

private:
    struct Injected {
        const FrameFaultSettings* settings;
        SignalId active;
        double owed = 0;           ///< frames, which spreads a share evenly
        std::uint64_t counter = 0; ///< of the last frame that was left alone
    };
    struct Delayed {
        double due; ///< s
        CanFrame frame;
    };

    /// Gives false if the frame goes no further for now.
    bool apply(Injected& fault, CanFrame& frame, double time) noexcept;

    std::vector<Injected> faults_;
    std::vector<Delayed> delayed_;
    std::uint64_t faulted_ = 0;
    std::uint64_t lost_ = 0;
    std::optional<std::uint64_t> last_acted_;
};

} // namespace driveloop
