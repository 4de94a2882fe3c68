#include "rt_core/control/shift_controller.h"

namespace driveloop {
namespace {

/// s over which the quick points are given up after the pedal lifts, so that a short lift holds the gear.
constexpr double urge_fade_time = 2;

} // namespace

ShiftController::ShiftController(ShiftSettings settings, std::vector<double> ratios, double governed_speed,
                                 double reversing_speed, double period)
    : settings_(std::move(settings)), ratios_(std::move(ratios)), governed_speed_(governed_speed),
      reversing_speed_(reversing_speed), period_(period) {}

double ShiftController::upshift_speed(int gear, double urge) const noexcept {
    const auto n = static_cast<std::size_t>(gear - 1);
    return blend(settings_.normal.up[n], settings_.quick.up[n], urge) / ratio(gear);
}

double ShiftController::downshift_speed(int gear, double urge) const noexcept {
    const auto n = static_cast<std::size_t>(gear - 2);
    return blend(settings_.normal.down[n], settings_.quick.down[n], urge) / ratio(gear);
}

// An upshift waits for the lower of the shaft's speed and the road's, and a downshift for the higher. So
// neither wheelspin nor a locked wheel makes a shift that would have to be undone.
int ShiftController::choose_gear(const ShiftState& state, int highest,
                                 const ShiftSensors& sensors) const noexcept {
    const double slower = std::min(sensors.shaft_speed, sensors.road_speed);
    const double faster = std::max(sensors.shaft_speed, sensors.road_speed);
    const auto top = static_cast<int>(ratios_.size());
    int gear = state.gear;
    if (gear < 1) {
        for (gear = 1; gear < top && faster > (gear < highest ? upshift_speed(gear, state.urge)
                                                              : governed_speed_ / ratio(gear));) {
            ++gear;
        }
        return gear;
    }
    const auto may_shift = [&](int way) {
        return state.since_shift >= (way == -state.last_shift ? settings_.reversal_delay : settings_.delay);
    };
    if (gear < highest && slower > upshift_speed(gear, state.urge) && may_shift(1)) {
        return gear + 1;
    }
    while (gear > 1 && may_shift(-1) &&
           faster < (gear > highest ? 0.95 * governed_speed_ / ratio(gear - 1)
                                    : downshift_speed(gear, state.urge))) {
        --gear;
    }
    return gear;
}

void ShiftController::update(ShiftState& state, const DriverInputs& driver,
                             const ShiftSensors& sensors) const noexcept {
    const double pressed = (driver.throttle - settings_.normal_throttle) /
                           (settings_.quick_throttle - settings_.normal_throttle);
    state.urge = clamp01(std::max(pressed, state.urge - period_ / urge_fade_time));
    state.since_shift += period_;

    const auto top = static_cast<int>(ratios_.size());
    int gear = 0;
    if (driver.selector == Selector::drive && (state.gear > 0 || sensors.shaft_speed > -reversing_speed_)) {
        gear =
            choose_gear(state, driver.highest_gear > 0 ? std::min(driver.highest_gear, top) : top, sensors);
    } else if (driver.selector == Selector::reverse &&
               (state.gear < 0 || sensors.shaft_speed < reversing_speed_)) {
        gear = -1;
    }
    if (gear != state.gear && gear > 0 && state.gear > 0) {
        state.last_shift = gear > state.gear ? 1 : -1;
        state.since_shift = 0;
    }
    state.gear = gear;

    const LockUpRules& rules = settings_.lock_up;
    const bool allowed = rules.from_gear > 0 && gear >= rules.from_gear && !sensors.abs_active;
    state.lock_up = allowed && sensors.shaft_speed * ratio(gear) >
                                   (state.lock_up ? rules.unlock_speed : rules.lock_speed);
}

} // namespace driveloop
