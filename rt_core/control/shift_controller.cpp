#include "rt_core/control/shift_controller.h"

namespace driveloop {
namespace {

/// s over which the quick points are given up after the pedal lifts, so that a short lift holds the gear.
constexpr double urge_fade_time = 2;
constexpr double reversing_speed = 2;    // m/s above which a gear of the other direction is refused
constexpr double steep = 0.06;           // grade on which it pulls away in first gear
constexpr double rolling_drag = 0.12;    // m/s²
constexpr double skipping_margin = 1.15; // over its downshift point, at which a skipped-to gear must land

} // namespace

ShiftController::ShiftController(ShiftSettings settings, const GearboxSettings& gearbox)
    : settings_(std::move(settings)), ratios_(gearbox.ratios), shift_time_(gearbox.shift_time),
      traction_gap_(gearbox.type == GearboxType::automatic ? 0 : 1.5 * gearbox.shift_time) {}

// An upshift waits for the lower of the shaft's speed and the road's, and a downshift for the higher. So
// neither wheelspin nor a locked wheel makes a shift that would have to be undone.
ShiftController::Situation ShiftController::assess(const ShiftState& state, const DriverInputs& driver,
                                                   const EcuCalibration& calibration, const Sensors& sensors,
                                                   const RoadEstimate& road) const noexcept {
    const double per_speed = calibration.final_gearing * sensors.range;
    const double by_road = settings_.by_shaft_alone ? sensors.output_speed : road.speed * per_speed;
    const double slower = std::min(sensors.output_speed, by_road);
    const int highest = driver.highest_gear > 0 ? std::min(driver.highest_gear, top_gear()) : top_gear();
    return {.slower = slower,
            .faster = std::max(sensors.output_speed, by_road),
            .after_gap = slower - traction_gap_ * (road.slope + rolling_drag) * per_speed,
            .urge = state.urge,
            .torque = sensors.engine_demand,
            .lowest = road.slope > steep * standard_gravity ? 1 : std::min(settings_.start_gear, highest),
            .highest = highest,
            .idle_speed = calibration.idle_speed,
            .governed_speed = calibration.governed_speed};
}

double ShiftController::upshift_speed(int gear, const Situation& now) const noexcept {
    const auto n = static_cast<std::size_t>(gear - 1);
    const double normal = settings_.lines
                              ? std::min(settings_.lines->up(now.torque), 0.97 * now.governed_speed)
                              : settings_.normal.up[n];
    return blend(normal, settings_.quick ? settings_.quick->up[n] : normal, now.urge) / ratio(gear);
}

double ShiftController::downshift_speed(int gear, const Situation& now) const noexcept {
    const auto n = static_cast<std::size_t>(gear - 2);
    const double normal = settings_.lines ? std::max(settings_.lines->down(now.torque), 1.05 * now.idle_speed)
                                          : settings_.normal.down[n];
    const double speed =
        blend(normal, settings_.quick ? settings_.quick->down[n] : normal, now.urge) / ratio(gear);
    return std::min(speed, 0.92 * now.governed_speed / ratio(gear - 1));
}

int ShiftController::suitable_gear(const Situation& now) const noexcept {
    int gear = now.lowest;
    while (gear < top_gear() && now.faster > (gear < now.highest ? std::max(upshift_speed(gear, now),
                                                                            downshift_speed(gear + 1, now))
                                                                 : now.governed_speed / ratio(gear))) {
        ++gear;
    }
    return gear;
}

int ShiftController::next_gear(const ShiftState& state, const Situation& now) const noexcept {
    const auto may_shift = [&](int way) {
        return state.since_shift >= (way == -state.last_shift ? settings_.reversal_delay : settings_.delay);
    };
    int gear = state.gear;
    if (gear < now.highest && may_shift(1) && now.slower > upshift_speed(gear, now) &&
        now.after_gap > downshift_speed(gear + 1, now)) {
        const int furthest = std::min(gear + 1 + settings_.most_skipped, now.highest);
        for (++gear; gear < furthest && now.after_gap > skipping_margin * downshift_speed(gear + 1, now);) {
            ++gear;
        }
        return gear;
    }
    const auto too_high = [&](double speed) {
        return gear > now.lowest && speed < (gear > now.highest ? 0.95 * now.governed_speed / ratio(gear - 1)
                                                                : downshift_speed(gear, now));
    };
    if (may_shift(-1) && too_high(now.faster)) {
        // Where the gap costs speed, it goes straight to the gear that will suit what is left.
        const double lost = std::max(now.slower - now.after_gap, 0.0);
        for (--gear; too_high(now.faster - lost);) {
            --gear;
        }
    }
    return gear;
}

int ShiftController::forward_gear(const ShiftState& state, const DriverInputs& driver, bool by_hand,
                                  const Situation& now) const noexcept {
    const int asked = std::min(driver.gear, top_gear());
    if (asked > 0) {
        const double input_speed = now.faster * ratio(asked);
        const bool too_fast = input_speed > now.governed_speed && asked != state.gear;
        if (by_hand || (!too_fast && (input_speed > now.idle_speed || asked <= settings_.start_gear))) {
            return asked;
        }
    }
    if (state.gear < 1) {
        return suitable_gear(now);
    }
    return !by_hand || driver.clutch > 0.85 ? next_gear(state, now) : state.gear;
}

void ShiftController::update(ShiftState& state, const DriverInputs& driver, bool by_hand,
                             const EcuCalibration& calibration, const Sensors& sensors,
                             const RoadEstimate& road) const noexcept {
    const double pressed = (driver.throttle - settings_.normal_throttle) /
                           (settings_.quick_throttle - settings_.normal_throttle);
    state.urge = clamp01(std::max(pressed, state.urge - calibration.period / urge_fade_time));
    state.since_shift += calibration.period;

    const double speed = by_hand ? 0 : sensors.output_speed / (calibration.final_gearing * sensors.range);
    const int lever = driver.gear != 0 || driver.selector == Selector::park
                          ? driver.gear
                          : static_cast<int>(driver.selector);
    int gear = 0;
    if (lever > 0 && (state.gear > 0 || speed > -reversing_speed)) {
        gear = forward_gear(state, driver, by_hand, assess(state, driver, calibration, sensors, road));
    } else if (lever < 0 && (state.gear < 0 || speed < reversing_speed)) {
        gear = -1;
    }
    if (gear != state.gear && gear > 0 && state.gear > 0) {
        state.last_shift = gear > state.gear ? 1 : -1;
        state.since_shift = 0;
    }
    state.gear = gear;

    const LockUpRules& rules = settings_.lock_up;
    // The fluid cushions a downshift, which must spin the engine up.
    const bool shifting_down = state.last_shift < 0 && state.since_shift < shift_time_;
    const bool allowed = rules.from_gear > 0 && gear >= rules.from_gear && !road.abs_active && !shifting_down;
    state.lock_up = allowed && sensors.output_speed * ratio(gear) >
                                   (state.lock_up ? rules.unlock_speed : rules.lock_speed);
}

} // namespace driveloop
