#pragma once

#include "drivers/cockpit/joysticks.h"
#include "drivers/cockpit/shifter.h"
#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <span>
#include <vector>

namespace driveloop {

/// The signal that an axis gives at a reading in counts.
double axis_value(const ControlSettings& control, int counts) noexcept;

/// One control, followed from poll to poll on the devices' thread.
struct DeviceReadings {
    int instance = -1; ///< the connection that the rest describes
    /// An axis reads 0 until its device reports, which would be half travel. A pedal is trusted once it has
    /// been seen released, a lever once it has left 0, and a button's presses once it has been seen up.
    bool trusted = false;
    bool down = false;
    int counts = 0;
    /// Counted, so that a press is not lost if the loop misses the poll that saw it.
    std::uint32_t presses = 0;

    /// `device` is null while it is unplugged.
    void follow(const ControlSettings& control, const Joystick* device) noexcept;
};

/// Turns the states of controls into input signals, inside the tick.
///
/// Axes write their signal in every tick. Buttons write only when they change, and work from the signal as
/// it stands, so that the keyboard can share a signal with them.
class ControlMap {
public:
    /// Throws BadInput for a control whose signal is not an input of the table.
    ControlMap(const std::vector<ControlSettings>& controls, const SignalTable& table);

    void apply(std::span<const DeviceReadings> states, std::span<double> inputs) noexcept;

private:
    struct Binding {
        ControlSettings control;
        SignalId signal = 0;
        double ShifterSwitches::* part = nullptr; ///< set in place of the signal
        SignalInfo info;
        std::uint32_t presses = 0;
        bool active = false;
        double level = 0; ///< what an axis asks for, or a button while active
    };

    static void press(const Binding& binding, double& input) noexcept;
    /// Of the active controls on one signal, the one furthest from zero wins.
    [[nodiscard]] double strongest(const Binding& binding) const noexcept;

    void shift(std::span<double> inputs) noexcept;

    std::vector<Binding> bindings_;
    ShifterSwitches switches_;
    std::optional<Shifter> shifter_;
    SignalId gear_ = 0;
    SignalId selector_ = 0;
    SignalId clutch_ = 0;
};

} // namespace driveloop
