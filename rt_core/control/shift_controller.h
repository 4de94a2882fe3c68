#pragma once

#include "rt_core/control/driver_inputs.h"
#include "rt_core/control/sensors.h"
#include "rt_core/control/shift_points.h"
#include "rt_core/driveline/gearbox.h"
#include "rt_core/math/scalar.h"

namespace driveloop {

/// Speeds are of the gearbox's input, in rad/s.
struct LockUpRules {
    int from_gear = 0; ///< 0 if there is no lock-up clutch
    double lock_speed = 0;
    double unlock_speed = 0;
};

/// Input speeds in rad/s against the engine's torque, for every gear.
struct ShiftLines {
    Curve down;
    Curve up;
};

struct ShiftSettings {
    ShiftPoints normal;
    std::optional<ShiftLines> lines; ///< take the place of the normal points
    std::optional<ShiftPoints> quick;
    /// The points move from normal to quick as the throttle goes between these two.
    double normal_throttle = 0.6;
    double quick_throttle = 0.9;
    double delay = 1;            ///< least s from the start of one shift to the next
    double reversal_delay = 2.5; ///< least s before a shift the other way
    int start_gear = 1;          ///< on level ground
    int most_skipped = 0;        ///< gears that one upshift may pass over
    bool by_shaft_alone = false; ///< it knows nothing of the road's speed, as with a hydraulic governor
    LockUpRules lock_up;
};

/// What the brake ECU tells the gearbox's.
struct RoadEstimate {
    double speed = 0; ///< m/s, forward positive
    double slope = 0; ///< m/s² of gravity holding the vehicle back
    bool abs_active = false;
};

struct ShiftState {
    int gear = 0;
    bool lock_up = false;
    double since_shift = unlimited; ///< s
    int last_shift = 0;             ///< 1 up, −1 down
    double urge = 0;                ///< 0 for the normal points, to 1 for the quick ones
};

/// Chooses the gear, and when to lock the converter.
class ShiftController {
public:
    ShiftController(ShiftSettings settings, const GearboxSettings& gearbox);

    /// `by_hand` is for a manual gearbox: the lever is obeyed whatever the speed, and with the lever left to
    /// the selector, a gear is chosen only while the clutch is down.
    void update(ShiftState& state, const DriverInputs& driver, bool by_hand,
                const EcuCalibration& calibration, const Sensors& sensors,
                const RoadEstimate& road) const noexcept;

private:
    /// One moment, with speeds in rad/s at the gearbox's output.
    struct Situation {
        double slower = 0; ///< of the shaft's own speed and the road's
        double faster = 0;
        double after_gap = 0; ///< what `slower` will have fallen to once a shift has ended
        double urge = 0;
        double torque = 0; ///< N·m asked of the engine
        int lowest = 1;
        int highest = 1;
        double idle_speed = 0; ///< of the engine
        double governed_speed = 0;
    };

    [[nodiscard]] double ratio(int gear) const noexcept {
        return ratios_[static_cast<std::size_t>(gear - 1)];
    }
    [[nodiscard]] int top_gear() const noexcept { return static_cast<int>(ratios_.size()); }
    [[nodiscard]] Situation assess(const ShiftState& state, const DriverInputs& driver,
                                   const EcuCalibration& calibration, const Sensors& sensors,
                                   const RoadEstimate& road) const noexcept;
    /// The output speeds at which `gear` is left.
    [[nodiscard]] double upshift_speed(int gear, const Situation& now) const noexcept;
    [[nodiscard]] double downshift_speed(int gear, const Situation& now) const noexcept;
    [[nodiscard]] int suitable_gear(const Situation& now) const noexcept;
    [[nodiscard]] int next_gear(const ShiftState& state, const Situation& now) const noexcept;
    [[nodiscard]] int forward_gear(const ShiftState& state, const DriverInputs& driver, bool by_hand,
                                   const Situation& now) const noexcept;

    ShiftSettings settings_;
    std::vector<double> ratios_;
    double shift_time_;   ///< s
    double traction_gap_; ///< s
};

} // namespace driveloop
