#include "tools/view/hand_controls.h"

#include "rt_core/math/scalar.h"

#include <utility>

namespace driveloop {
namespace {

struct CabSwitch {
    enum class Kind : std::uint8_t { select, toggle, step, push };

    Handle handle;
    const char* signal;
    Kind kind;
    double value = 1;
};

using Kind = CabSwitch::Kind;

constexpr auto cab_switches = std::to_array<CabSwitch>({
    {Handle::drive, "driver.selector", Kind::select, 1},
    {Handle::neutral, "driver.selector", Kind::select, 0},
    {Handle::reverse, "driver.selector", Kind::select, -1},
    {Handle::park, "driver.selector", Kind::select, 2},
    {Handle::parking_brake, "driver.parking_brake", Kind::toggle},
    {Handle::more_retarder, "driver.retarder", Kind::step, 0.25},
    {Handle::less_retarder, "driver.retarder", Kind::step, -0.25},
    {Handle::engine_brake, "driver.engine_brake", Kind::toggle},
    {Handle::diff_lock, "driver.diff_lock", Kind::toggle},
    {Handle::low_range, "driver.low_range", Kind::toggle},
    {Handle::ignition, "driver.ignition_off", Kind::toggle},
    {Handle::starter, "driver.starter", Kind::push},
    {Handle::arm, "safety.arm", Kind::push},
    {Handle::engage_platform, "platform.engage", Kind::push},
    {Handle::park_platform, "platform.park", Kind::push},
});

/// Travel per second, while its key is down and after.
void work_pedal(double& pedal, bool down, double pressing, double releasing, double elapsed) {
    pedal = move_towards(pedal, as_number(down), (down ? pressing : releasing) * elapsed);
}

} // namespace

double HandControls::position(const std::string& name, const Signals& signals) const {
    return asked_.contains(name) ? asked_.at(name) : signals(name);
}

void HandControls::set(const std::string& name, double value) {
    moved_.emplace_back(name, asked_[name] = value);
    since_asked_ = 0;
}

void HandControls::press(Handle handle, const Signals& signals) {
    held_.insert(handle);
    keys_.driving = keys_.driving || handle <= Handle::right;
    if (handle == Handle::gear_up || handle == Handle::gear_down) {
        const double lever = position("driver.gear", signals);
        const double gear = lever > 0 ? lever : std::max(signals("gearbox.gear"), 0.0);
        set("driver.gear", std::max(gear + (handle == Handle::gear_up ? 1 : -1), 1.0));
    }
    const auto* found = std::ranges::find(cab_switches, handle, &CabSwitch::handle);
    if (found == cab_switches.end()) {
        return;
    }
    const double now = position(found->signal, signals);
    set(found->signal, found->kind == Kind::toggle ? as_number(now <= 0)
                       : found->kind == Kind::step ? clamp01(now + found->value)
                                                   : found->value);
    if (found->kind == Kind::select) {
        set("driver.gear", 0); // the selector decides again
    }
}

void HandControls::release(Handle handle) {
    const auto* found = std::ranges::find(cab_switches, handle, &CabSwitch::handle);
    if (held_.erase(handle) > 0 && found != cab_switches.end() && found->kind == Kind::push) {
        set(found->signal, 0);
    }
}

ViewControls HandControls::advance(const PadAxes& pad, double speed, double elapsed) {
    if (since_asked_ += elapsed; since_asked_ > 0.5 && moved_.empty()) {
        asked_.clear();
    }
    const bool panic = held_.contains(Handle::full_brake);
    work_pedal(keys_.throttle, held_.contains(Handle::throttle), 1, 3, elapsed);
    work_pedal(keys_.brake, held_.contains(Handle::brake) || panic, panic ? 8 : 0.7, 3, elapsed);
    work_pedal(keys_.clutch, held_.contains(Handle::clutch), 6, 0.6, elapsed);
    // When parking, the rim stays where it is put.
    const double way = as_number(held_.contains(Handle::left)) - as_number(held_.contains(Handle::right));
    keys_.turn = move_towards(keys_.turn, way, (way != 0 ? 0.8 : 1.5 * clamp01((speed - 2) / 3)) * elapsed);
    keys_.driving = keys_.driving || pad.throttle > 0 || pad.brake > 0 || pad.turn != 0;
    return {.pedals = {keys_.driving, std::max(keys_.throttle, pad.throttle),
                       std::max(keys_.brake, pad.brake), keys_.clutch, limited(keys_.turn + pad.turn, 1)},
            .switches = std::exchange(moved_, {})};
}

} // namespace driveloop
