#pragma once

#include "drivers/cockpit/controls.h"
#include "drivers/cockpit/force_feedback.h"
#include "rt_core/loop/mailbox.h"
#include "rt_core/signals/fault.h"

#include <cstdint>
#include <future>
#include <optional>
#include <thread>
#include <vector>

namespace driveloop {

/// One poll of a whole cockpit.
struct CockpitReading {
    std::vector<DeviceReadings> controls; ///< in the order of the calibration
    Fault fault = Fault::none;
    /// Times that a device was lost, so that a loss is seen even if it is over by the next tick.
    std::uint32_t losses = 0;
    std::int64_t wall_ns = 0; ///< the monotonic clock
};

/// Whether the cockpit has a motor, and the rig lets it be used.
inline bool plays_force(const UsbSettings& settings) noexcept {
    return settings.force.enabled && settings.calibration.motor && settings.calibration.wheel() != nullptr;
}

/// The one thread that calls SDL: it polls the devices and feeds the motor. Both ways the newest value wins,
/// so a slow device can neither hold up the loop nor fall behind it.
class DeviceThread {
public:
    /// Returns once there is a first reading, or throws what kept the thread from starting.
    DeviceThread(const UsbSettings& settings, MotorOpener open_motor);

    const CockpitReading& newest_reading() noexcept {
        readings_.collect();
        return readings_.latest();
    }
    /// Nothing during a fault.
    void demand(std::optional<RoadFeel> road) noexcept {
        demands_.draft() = road;
        demands_.post();
    }

private:
    class Session;

    Mailbox<CockpitReading> readings_;
    Mailbox<std::optional<RoadFeel>> demands_;
    std::promise<void> started_;
    std::jthread thread_;
};

} // namespace driveloop
