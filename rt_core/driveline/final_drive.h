#pragma once

#include "rt_core/driveline/differential.h"
#include "rt_core/multibody/step_equations.h"
#include "rt_core/signals/output_group.h"
#include "rt_core/track/track_steering.h"

namespace driveloop {

struct FinalDriveSettings {
    std::vector<DifferentialSettings> differentials;
    std::size_t first = 0; ///< the differential that the gearbox drives
    double low_range = 1;  ///< the transfer case's extra reduction; 1 if there is none
    /// N·m/rad and N·m·s/rad of everything after the gearbox, at its output; no stiffness means rigid.
    double shaft_stiffness = 0;
    double shaft_damping = 0;
    std::optional<TrackSteeringSettings> track_steering;
};

struct FinalDriveState {
    double range = 1;           ///< the reduction that is engaged
    double twist = 0;           ///< rad that the wheels' end of the shaft is ahead of the gearbox's
    std::vector<double> locks;  ///< 0 to 1 engaged, for each differential that is not open
    std::vector<double> losses; ///< N·m of gear friction, as each wheel feels it
};

/// From the gearbox's output to the wheels: transfer case, shaft and the tree of differentials.
///
/// It has one row that ties the output shaft to the wheels, and one for each differential that is not open.
/// The rows that steer tracks come last.
class FinalDrive {
public:
    FinalDrive(const FinalDriveSettings& settings, std::size_t wheels, double step, SignalTable& table);

    /// The rows refer to this object.
    void append_rows(std::vector<DriveRow>& rows) const;
    /// `signals` gives the lock and range switches.
    [[nodiscard]] FinalDriveState initial_state(std::span<const double> signals) const;
    /// Sets its rows, and `state.losses`. The gearbox's own losses pass to the wheels along with its own.
    void update(FinalDriveState& state, std::span<const double> signals, double gearbox_efficiency,
                double gearbox_drag, const StepEquations& equations, std::span<DriveRow> rows) const noexcept;
    void advance(FinalDriveState& state, std::span<const DriveRow> rows) const noexcept;
    void publish(std::span<const DriveRow> rows, std::span<double> signals) const noexcept;

    /// In high range.
    [[nodiscard]] const WheelShares& shares() const noexcept { return shares_; }
    /// N·m at the gearbox's output, driving forward positive.
    [[nodiscard]] static double torque(std::span<const DriveRow> rows) noexcept {
        return -rows.front().shafts[output_shaft] * rows.front().friction.torque;
    }

private:
    struct Lock {
        std::vector<double> weights;
        double torque = 0;
        double share = 0; ///< of the first differential's input torque that adds to its capacity
        std::optional<SignalId> switched; ///< none for a limited-slip
        OutputGroup<2> outputs;
    };
    struct Drag {
        Curve torque;
        std::vector<double> weights;
    };

    [[nodiscard]] bool is_asked_for(const Lock& lock, std::span<const double> signals) const noexcept;
    void find_losses(FinalDriveState& state, const DriveRow& shaft, double gearbox_efficiency,
                     double gearbox_drag, const StepEquations& equations) const noexcept;

    double step_;
    double low_range_;
    double stiffness_;
    double damping_;
    WheelShares shares_;
    double range_change_speed_; ///< rad/s at the first differential
    SignalId all_locks_;
    SignalId range_switch_;
    std::vector<Lock> locks_;
    std::vector<Drag> drags_;
    std::optional<TrackSteering> track_steering_;
    OutputGroup<1> outputs_;
};

} // namespace driveloop
