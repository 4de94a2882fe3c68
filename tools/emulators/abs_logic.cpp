#include "tools/emulators/abs_logic.h"

#include <algorithm>

// Each wheel is released while its slip is heading past a limit, held while it spins up again, and then given
// most of its pressure back. The rest follows in pulses that come closer together the longer it stays stable.
namespace driveloop {
namespace {

constexpr double least_speed = 1.5;   // m/s: below it the wheels may lock, so that the vehicle stops
constexpr double foresight = 0.04;    // s by which slip is extrapolated
constexpr double smoothing = 0.002;   // s
constexpr double rebuilt_share = 0.6; // of the pressure at which the wheel ran away
constexpr double drift = 0.15;        // m/s² that the accelerometer may be out by, as the body pitches
constexpr double free_after = 0.4;    // s of release, after which a wheel rolls freely

} // namespace

void AbsLogic::control(Wheel& wheel, double acceleration, double period) const {
    const double gaining = wheel.acceleration - acceleration;
    const double slip = (reference_ - wheel.speed) / reference_;
    const double coming_slip = slip - (foresight * gaining / reference_);
    // A tyre peaks at more slip on a grippier road.
    const double limit = 0.06 + (0.015 * std::max(-acceleration, 0.0)) + (0.15 / reference_);
    const bool spinning_up = gaining > 0.5 + (20 * std::max(slip - 0.3, 0.0));
    const bool running_away = coming_slip > limit && slip > limit / 3 && !spinning_up;
    wheel.released_for = running_away ? wheel.released_for + period : 0;
    if (running_away) {
        wheel.lost_at = wheel.stable_for > 0 || !wheel.cycling ? wheel.pressure : wheel.lost_at;
        wheel.valves = {.inlet = 1, .outlet = 1};
        wheel.cycling = true;
        wheel.stable_for = 0;
    } else if (wheel.cycling && coming_slip > limit / 2 && gaining > 0) {
        wheel.valves = {.inlet = 1};
    } else if (wheel.cycling) {
        wheel.stable_for += period;
        wheel.opening_owed += std::min(
            0.05 + (0.03 * std::max(-acceleration, 0.0)) + (wheel.stable_for * wheel.stable_for), 1.0);
        const bool opens = wheel.opening_owed >= 1;
        wheel.opening_owed -= opens ? 1 : 0;
        wheel.valves = {.inlet = opens || wheel.pressure < rebuilt_share * wheel.lost_at ? 0.0 : 1.0};
    }
}

void AbsLogic::update(const Readings& readings, double period) {
    // While wheels slip, the accelerometer carries the speed on; none of them can be faster than the vehicle.
    const double fastest = std::ranges::max(readings.speeds);
    const bool one_is_free =
        std::ranges::any_of(wheels_, [](const Wheel& wheel) { return wheel.released_for > free_after; });
    const double carried = reference_ + (period * (readings.acceleration - drift));
    reference_ = readings.braking && !one_is_free ? std::max(carried, fastest) : fastest;
    for (std::size_t w = 0; w < wheels; ++w) {
        Wheel& wheel = wheels_.at(w);
        const double speed = readings.speeds.at(w);
        if (!readings.braking || reference_ < least_speed) {
            wheel = {.speed = speed};
            continue;
        }
        wheel.acceleration +=
            period / (period + smoothing) * (((speed - wheel.speed) / period) - wheel.acceleration);
        wheel.speed = speed;
        wheel.pressure = readings.pressures.at(w);
        control(wheel, readings.acceleration, period);
    }
}

bool AbsLogic::active() const {
    return std::ranges::any_of(wheels_, &Wheel::cycling);
}

} // namespace driveloop
