#include "drivers/cockpit/usb_cockpit.h"

#include "drivers/cockpit/device_thread.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace driveloop {

UsbCockpit::UsbCockpit(const UsbSettings& settings, const SignalTable& table, MotorOpener open_motor)
    : controls_(settings.calibration.controls, table), road_torque_(table.id("steering.torque")),
      speed_(table.id("body.speed")), lock_(table.id("steering.lock")), fault_(table.id("safety.fault")),
      timeout_ns_(std::llround(settings.timeout * 1e9)), has_force_(plays_force(settings)),
      can_arm_(std::ranges::count(settings.calibration.controls, "safety.arm", &ControlSettings::signal) > 0),
      devices_(std::make_unique<DeviceThread>(settings, std::move(open_motor))) {}

UsbCockpit::~UsbCockpit() = default;

void UsbCockpit::read(Tick& tick) noexcept {
    const CockpitReading& reading = devices_->newest_reading();
    controls_.apply(reading.controls, tick.inputs);

    if (std::exchange(losses_, reading.losses) != reading.losses) {
        tick.raise(Fault::device_unplugged);
    }
    if (tick.wall_ns - reading.wall_ns > timeout_ns_) {
        tick.raise(Fault::cockpit_silent);
    }
    if (reading.fault != Fault::none) {
        tick.raise(reading.fault);
    }
    if (!has_latched_) {
        tick.raise(Fault::not_armed);
    }
}

void UsbCockpit::write(const Tick& tick) noexcept {
    const bool at_fault = tick.signals[fault_] != 0;
    has_latched_ = has_latched_ || at_fault;
    devices_->demand(
        at_fault || !has_latched_
            ? std::nullopt
            : std::optional(RoadFeel{tick.signals[road_torque_], tick.signals[speed_], tick.signals[lock_]}));
}

} // namespace driveloop
