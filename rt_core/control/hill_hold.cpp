#include "rt_core/control/hill_hold.h"

namespace driveloop {
namespace {

constexpr double standing_speed = 0.1; // m/s
constexpr double margin = 1.4;         // on the pressure that the slope needs
constexpr double fade_time = 0.5;      // s

} // namespace

void update_hill_hold(HillHoldState& state, const HillHoldSettings& settings,
                      const EcuCalibration& calibration, const Sensors& sensors,
                      const SpeedEstimate& estimate, std::vector<PressureDemand>& demands) noexcept {
    // At rest the accelerometer feels only the slope.
    const double way = sensors.gear_ratio < 0 ? -1 : 1;
    const double uphill = way * sensors.specific_force.x;
    const double supply = sensors.supplies.front();
    if (!settings.enabled || sensors.gear_ratio == 0 || estimate.speed > standing_speed ||
        calibration.brake_force <= 0) {
        state = {};
        return;
    }
    const auto pressure_for = [&](double force) {
        return force > 0 ? calibration.brake_threshold + calibration.brake_hysteresis +
                               margin * force / calibration.brake_force
                         : 0;
    };
    if (supply > state.pressure && uphill > settings.least_grade * standard_gravity) {
        state = {.pressure = std::min(supply, pressure_for(calibration.mass * uphill))};
    }
    state.waited += supply < state.pressure ? calibration.period : 0;

    // The brakes hand the weight over as the drive takes it up.
    const double drive = 0.85 * way * sensors.drive_torque * calibration.final_gearing;
    const double unheld = state.pressure - margin * std::max(drive, 0.0) / calibration.brake_force;
    const double floor = unheld * clamp01(1 - (state.waited - settings.time) / fade_time);
    state.active = floor > std::max(supply, calibration.brake_threshold);
    if (state.active) {
        for (PressureDemand& demand : demands) {
            demand.floor = std::max(demand.floor, floor);
        }
    } else if (state.waited > settings.time) {
        state = {};
    }
}

} // namespace driveloop
