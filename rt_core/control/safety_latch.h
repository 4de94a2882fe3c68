#pragma once

#include "rt_core/control/driver_inputs.h"
#include "rt_core/signals/fault.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

struct SafetyState {
    Fault fault = Fault::none;
    double authority = 1;   ///< falls to 0 during a fault, and returns to 1 after arming
    double road_torque = 0; ///< N·m that the vehicle puts on the rim
    double rim_torque = 0;  ///< N·m as sent to the cockpit
    bool arm_was_held = false;
};

/// Stands between the ports and the vehicle. A fault latches here, and takes the outputs to rest.
class SafetyLatch {
public:
    SafetyLatch(const DriverSignals& driver, double step, SignalTable& table);

    /// Copies `inputs` into `signals`: clamped, and overridden during a fault. At the `start` of a run a
    /// fault takes full effect at once.
    void apply_inputs(SafetyState& state, const SignalTable& table, std::span<const double> inputs,
                      std::span<double> signals, bool start) const noexcept;
    static void trip(SafetyState& state, Fault fault) noexcept;

    /// The share of the cues that the platform should give.
    [[nodiscard]] static double engagement(const SafetyState& state) noexcept;
    /// Passes the road's torque on to the rim, or fades it out.
    void pass_rim_torque(SafetyState& state) const noexcept;
    void publish(const SafetyState& state, bool platform_at_neutral,
                 std::span<double> signals) const noexcept;

private:
    void update_latch(SafetyState& state, std::span<const double> signals) const noexcept;

    DriverSignals driver_;
    double step_;
    SignalId trip_;
    SignalId arm_;
    OutputGroup<3> outputs_;
};

} // namespace driveloop
