#pragma once

#include "rt_core/control/speed_keeper.h"
#include "rt_core/signals/port.h"
#include "tools/compare/trace.h"

#include <vector>

namespace driveloop {

/// Where a replay starts: the first row's place and motion, moved back along the heading by the lead-in.
StartSettings start_of(const ComparisonSettings& setup, const Trace& trace);

/// Works a vehicle's inputs as a trace says. It sees no compared column.
class TraceDriver final : public Port {
public:
    /// The simulation starts at start_of(). All three must outlive the driver.
    TraceDriver(const ComparisonSettings& setup, const Trace& trace, const Simulation& simulation);

    void read(Tick& tick) noexcept override;
    /// In s; negative during the lead-in.
    [[nodiscard]] double since_first_row(double tick_time) const noexcept { return tick_time - lead_in_; }

private:
    [[nodiscard]] double value(ColumnId column, double time) const noexcept {
        return trace_->value(*setup_, column, time);
    }
    void choose_gear(Tick& tick, bool leading_in) const noexcept;
    void steer(Tick& tick, double time) const noexcept;
    void hold_speed(Tick& tick, ColumnId speed, double time, bool leading_in) noexcept;
    void tow(Tick& tick, bool leading_in) noexcept;

    const ComparisonSettings* setup_;
    const Trace* trace_;
    const Model* model_;
    double lead_in_; ///< s, in whole steps
    int first_gear_; ///< −1 reverse, 0 neutral
    bool gear_is_logged_;
    bool works_clutch_;
    SignalId vx_;
    SignalId vy_;
    SignalId yaw_rate_;
    SpeedKeeper foot_;
    std::vector<SignalId> wheel_drives_;
    double towing_ = 0; ///< m/s² that the lead-in has learnt it needs
};

} // namespace driveloop
