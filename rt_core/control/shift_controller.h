#pragma once

#include "rt_core/control/driver_inputs.h"
#include "rt_core/control/shift_points.h"
#include "rt_core/math/scalar.h"

namespace driveloop {

/// Speeds are of the gearbox's input, in rad/s.
struct LockUpRules {
    int from_gear = 0; ///< 0 if the converter has no lock-up clutch
    double lock_speed = 0;
    double unlock_speed = 0;
};

struct ShiftSettings {
    ShiftPoints normal;
    ShiftPoints quick;
    /// The points move from normal to quick as the throttle goes between these two.
    double normal_throttle = 0.6;
    double quick_throttle = 0.9;
    double delay = 1;            ///< least s from the start of one shift to the next
    double reversal_delay = 2.5; ///< least s before a shift the other way
    LockUpRules lock_up;
};

/// Speeds are of the gearbox's output, in rad/s.
struct ShiftSensors {
    double shaft_speed = 0; ///< as measured
    double road_speed = 0;  ///< as it would be with no wheel slip
    bool abs_active = false;
};

struct ShiftState {
    int gear = 0;
    bool lock_up = false;
    double since_shift = unlimited; ///< s
    int last_shift = 0;             ///< 1 up, −1 down
    double urge = 0;                ///< 0 for the normal points, to 1 for the quick ones
};

/// The automatic gearbox's ECU.
class ShiftController {
public:
    /// `governed_speed` is the engine's, and `reversing_speed` is the greatest output speed at which a gear
    /// of the other direction may be engaged, both in rad/s. `period` is the s between updates.
    ShiftController(ShiftSettings settings, std::vector<double> ratios, double governed_speed,
                    double reversing_speed, double period);

    void update(ShiftState& state, const DriverInputs& driver, const ShiftSensors& sensors) const noexcept;

private:
    [[nodiscard]] double ratio(int gear) const noexcept {
        return ratios_[static_cast<std::size_t>(gear - 1)];
    }
    /// The output speeds at which `gear` is left.
    [[nodiscard]] double upshift_speed(int gear, double urge) const noexcept;
    [[nodiscard]] double downshift_speed(int gear, double urge) const noexcept;
    [[nodiscard]] int choose_gear(const ShiftState& state, int highest,
                                  const ShiftSensors& sensors) const noexcept;

    ShiftSettings settings_;
    std::vector<double> ratios_;
    double governed_speed_;
    double reversing_speed_;
    double period_;
};

} // namespace driveloop
