#pragma once

#include "rt_core/control/speed_keeper.h"
#include "rt_core/control/speed_trace.h"
#include "rt_core/math/curve.h"
#include "rt_core/signals/port.h"

namespace driveloop {

/// Errors are the vehicle's forward speed less the trace's, in m/s.
struct CycleScore {
    /// The share of the time within 0.89 m/s of the trace's range over ±1 s: the band of 40 CFR 86.115-78.
    double share_in_band = 0;
    double rms_error = 0;
    double greatest_error = 0;
};

/// Follows a speed trace with the selector and the pedals, looking ahead as a dynamometer driver does.
class CycleDriver : public Port {
public:
    CycleDriver(const Simulation& simulation, SpeedTrace trace);

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    [[nodiscard]] bool finished() const noexcept override { return finished_; }
    [[nodiscard]] CycleScore score() const noexcept;

private:
    const Model* model_;
    Curve trace_;
    SpeedKeeper foot_;
    SignalId speed_;
    bool finished_ = false;
    double next_sample_ = 0; ///< s
    double samples_ = 0;
    double samples_in_band_ = 0;
    double squared_errors_ = 0;
    double greatest_error_ = 0;
};

} // namespace driveloop
