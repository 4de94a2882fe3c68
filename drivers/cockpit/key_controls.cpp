#include "drivers/cockpit/key_controls.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr int pedal_notches = 10;
constexpr double pedal_rate = 4; ///< travel per second
constexpr double retarder_step = 0.25;

constexpr double turn_step = 0.1;
constexpr double turn_hold = 0.7;   ///< s; longer than a keyboard waits before it repeats a key
constexpr double return_rate = 1.5; ///< turn per second
constexpr double rolling_speed = 1; ///< m/s; below it the rim stays where it is put, as when parking
constexpr double rim_rate = 8;      ///< rad/s

void approach(double& value, double target, double stride) noexcept {
    value = std::clamp(target, value - stride, value + stride);
}

} // namespace

double usable_lock(double speed) noexcept {
    constexpr double knee = 5; // m/s
    constexpr double floor = 0.03;
    return std::lerp(floor, 1.0, 1 / (1 + speed * speed / (knee * knee)));
}

KeyControls::KeyControls(const SignalTable& table, KeyboardRole role)
    : role_(role), throttle_(table.id("driver.throttle")), brake_(table.id("driver.brake")),
      steering_(table.id("driver.steering")), selector_(table.id("driver.selector")),
      parking_brake_(table.id("driver.parking_brake")), arm_(table.id("safety.arm")),
      speed_(table.id("body.speed")), lock_(table.id("steering.lock")), fault_(table.id("safety.fault")),
      retarder_(table.find("driver.retarder")), auto_clutch_(table.find("driver.auto_clutch")),
      engage_platform_(table.find("platform.engage")), park_platform_(table.find("platform.park")) {}

void KeyControls::press(Key key, Tick& tick) noexcept {
    switch (key) {
    case Key::faster:
        pedals_ = std::clamp(pedals_ + 1, 0, pedal_notches); // the other pedal is let go at once
        break;
    case Key::slower:
        pedals_ = std::clamp(pedals_ - 1, -pedal_notches, 0);
        break;
    case Key::full_brake:
        pedals_ = -pedal_notches;
        break;
    case Key::coast:
        pedals_ = 0;
        break;
    case Key::left:
    case Key::right:
        steer(key == Key::left ? 1 : -1, tick.time);
        break;
    case Key::reverse:
        tick.inputs[selector_] = -1;
        break;
    case Key::neutral:
        tick.inputs[selector_] = 0;
        break;
    case Key::drive:
        tick.inputs[selector_] = 1;
        break;
    case Key::park:
        tick.inputs[selector_] = 2;
        break;
    case Key::parking_brake:
        tick.inputs[parking_brake_] = tick.inputs[parking_brake_] > 0 ? 0 : 1;
        break;
    case Key::more_retarder:
    case Key::less_retarder:
        if (retarder_) {
            double& lever = tick.inputs[*retarder_];
            lever =
                std::clamp(lever + (key == Key::more_retarder ? retarder_step : -retarder_step), 0.0, 1.0);
        }
        break;
    case Key::arm:
        tap(arm_, tick);
        break;
    case Key::engage_platform:
        tap(engage_platform_, tick);
        break;
    case Key::park_platform:
        tap(park_platform_, tick);
        break;
    case Key::quit:
        break;
    }
}

void KeyControls::tap(std::optional<SignalId> button, Tick& tick) noexcept {
    let_go(tick);
    if (button) {
        tick.inputs[*button] = 1;
    }
    held_ = button;
    held_in_ = tick.index;
}

void KeyControls::let_go(Tick& tick) noexcept {
    if (held_) {
        tick.inputs[*held_] = 0;
        held_.reset();
    }
}

void KeyControls::steer(double way, double time) noexcept {
    turn_ = turn_ * way < 0 ? 0 : std::clamp(turn_ + way * turn_step, -1.0, 1.0);
    steered_at_ = time;
}

void KeyControls::move_rim(Tick& tick, double elapsed) noexcept {
    const double speed = tick.signals[speed_];
    if (tick.time - steered_at_ > turn_hold && speed > rolling_speed) {
        approach(turn_, 0, return_rate * elapsed);
    }
    approach(tick.inputs[steering_], turn_ * tick.signals[lock_] * usable_lock(speed), rim_rate * elapsed);
}

void KeyControls::advance(Tick& tick) noexcept {
    const double elapsed = tick.time - time_;
    time_ = tick.time;
    if (held_in_ != tick.index) {
        let_go(tick);
    }
    if (role_ != KeyboardRole::driver) {
        return;
    }
    if (auto_clutch_) {
        tick.inputs[*auto_clutch_] = 1; // a key cannot feather a clutch
    }
    // A throttle left set would keep the driver from arming again.
    if (tick.signals[fault_] != 0) {
        pedals_ = std::min(pedals_, 0);
    }
    const double pedals = static_cast<double>(pedals_) / pedal_notches;
    approach(tick.inputs[throttle_], std::max(pedals, 0.0), pedal_rate * elapsed);
    approach(tick.inputs[brake_], std::max(-pedals, 0.0), pedal_rate * elapsed);
    move_rim(tick, elapsed);
}

} // namespace driveloop
