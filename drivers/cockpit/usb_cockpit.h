#pragma once

#include "drivers/cockpit/controls.h"
#include "drivers/cockpit/motor.h"
#include "drivers/cockpit/usb_settings.h"
#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <memory>

namespace driveloop {

class DeviceThread;

/// A wheel, pedals and a shifter on USB. The tick only swaps mailboxes with the thread that calls SDL.
///
/// The run begins with Fault::not_armed. A lost device, a pedal not yet seen released and a thread that has
/// gone silent are faults too.
class UsbCockpit final : public Port {
public:
    /// Throws BadInput for an unknown signal, a missing device or a motor that cannot be opened. Make it
    /// before the loop's thread takes a real-time priority, which a new thread would inherit.
    UsbCockpit(const UsbSettings& settings, const SignalTable& table,
               MotorOpener open_motor = open_sdl_motor);
    /// Fades out any force that is left.
    ~UsbCockpit() override;

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    [[nodiscard]] bool moves_hardware() const noexcept override { return has_force_; }

    /// Whether one of its buttons arms. If none does, the run needs the keyboard beside it.
    [[nodiscard]] bool can_arm() const noexcept { return can_arm_; }

private:
    ControlMap controls_;
    SignalId road_torque_;
    SignalId speed_;
    SignalId lock_;
    SignalId fault_;
    std::int64_t timeout_ns_;
    bool has_force_;
    bool can_arm_;
    bool has_latched_ = false;
    std::uint32_t losses_ = 0;
    std::unique_ptr<DeviceThread> devices_;
};

} // namespace driveloop
