#include "rt_core/control/speed_controller.h"

namespace driveloop {
namespace {

constexpr double least_cruise_speed = 3; // m/s
constexpr double closing_time = 2;       // s in which a speed error is to be removed
constexpr double learning_time = 6;      // s
constexpr double feeling_time = 0.6;     // s
constexpr double comfortable = 1;        // m/s², the most that cruise control asks for
constexpr double retarder_overrun = 0.2; // of the throttle's range, between closing it and using the retarder

} // namespace

SpeedController::SpeedController(const SpeedControlSettings& settings, SignalTable& table)
    : settings_(settings),
      set_speed_(
          table.add_input({"cruise.speed", "m/s",
                           "set speed; 0 is off. The brake cancels it until it changes", false, 0, 150})),
      limiter_off_(add_switch(table, "speed_limiter.off", "1 switches the speed limiter off")),
      outputs_(table, "",
               {{"cruise.active", "1", "1 while cruise control holds the speed", whole_number},
                {"speed_limiter.active", "1", "1 while the speed limiter holds the throttle back",
                 whole_number}}) {}

void SpeedController::update(SpeedControlState& state, const DriverInputs& driver,
                             const EcuCalibration& calibration, const Sensors& sensors,
                             const SpeedEstimate& estimate, bool torque_is_cut,
                             std::span<const double> signals) const noexcept {
    // The throttle that gives 1 m/s² in this gear.
    const double per_acceleration =
        calibration.mass /
        std::max(calibration.engine_torque * gearing(calibration, sensors), 0.1 * calibration.mass);
    const double learning = torque_is_cut ? 0 : calibration.period / learning_time;

    const double set_speed = signals[set_speed_];
    state.cancelled_speed = driver.brake > 0.02 || state.cancelled_speed == set_speed ? set_speed : 0;
    const bool was_cruising = state.cruising;
    state.cruising = settings_.cruise_enabled && set_speed > state.cancelled_speed &&
                     estimate.speed > least_cruise_speed && driver.selector != Selector::reverse &&
                     driver.clutch < 0.1 && (sensors.gear_ratio > 0 || torque_is_cut);
    state.throttle = state.retarder = 0;
    if (state.cruising) {
        const double correction =
            per_acceleration * limited((set_speed - estimate.speed) / closing_time, comfortable);
        state.cruise_effort = was_cruising ? state.cruise_effort : driver.throttle;
        const double effort = state.cruise_effort + correction;
        if (std::abs(effort) < 1 + (effort < 0 ? retarder_overrun : 0) &&
            driver.throttle <= std::max(effort, 0.0)) {
            state.cruise_effort += learning * correction;
        }
        state.throttle = clamp01(effort);
        state.retarder = driver.throttle > 0 ? 0 : clamp01(-effort - retarder_overrun);
    }

    const double used = std::min(std::max(driver.throttle, state.throttle), state.throttle_ceiling);
    state.throttle_ceiling = 1;
    if (settings_.limiter_enabled && signals[limiter_off_] == 0) {
        // The throttle that would hold the present speed is what is being used, less what is accelerating.
        const double holding = used - per_acceleration * estimate.acceleration;
        state.limiter_effort += (torque_is_cut ? 0 : calibration.period / feeling_time) *
                                (clamp01(holding) - state.limiter_effort);
        state.throttle_ceiling = clamp01(
            state.limiter_effort + per_acceleration * (settings_.limit - estimate.speed) / closing_time);
    }
}

} // namespace driveloop
