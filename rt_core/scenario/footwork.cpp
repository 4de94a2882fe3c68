#include "rt_core/scenario/footwork.h"

#include "rt_core/world/model.h"

namespace driveloop {
namespace {

using Kind = PedalTask::Kind;

constexpr double closing_time = 0.9;     // s in which a speed error is to be removed
constexpr double usual_acceleration = 2; // m/s²
constexpr double stopping_rate = 0.8;    // m/s², towards a place
constexpr double speed_tolerance = 0.1;  // m/s
constexpr double standing_speed = 0.02;  // m/s
constexpr double crawling_speed = 0.3;   // m/s
constexpr double arrival_margin = 0.3;   // m
constexpr double standing_pedal = 0.3;

} // namespace

Footwork::Footwork(const Simulation& simulation)
    : model_(&simulation.model()), foot_(simulation), forward_speed_(simulation.table().id("body.vx")),
      speed_(simulation.table().id("body.speed")) {
    for (std::size_t w = 0; w < model_->vehicle.chain().wheel_count(); ++w) {
        wheels_.push_back({simulation.table().id(wheel_prefix(w) + "drive_ratio"),
                           simulation.table().id(wheel_prefix(w) + "brake_ratio")});
    }
}

void Footwork::begin(const PedalTask& task) noexcept {
    const bool goes_on = busy_ && task_.kind == task.kind;
    for (Wheel& wheel : wheels_) {
        wheel.from = goes_on ? wheel.now : 0;
    }
    task_ = task;
    busy_ = true;
    elapsed_ = 0;
    room_ = unlimited;
    selected_ = ended_ = false;
    done_ = task.kind == Kind::coast;
}

void Footwork::release() noexcept {
    busy_ = false;
}

/// Only once in a task, so that a step may choose otherwise. Ratios alone drive in neutral.
void Footwork::select(Tick& tick, double direction) noexcept {
    if (!selected_) {
        tick.inputs[model_->driver.selector] = direction;
        selected_ = true;
    }
}

void Footwork::press(Tick& tick, Pedals pedals) const noexcept {
    tick.inputs[model_->driver.throttle] = pedals.throttle;
    tick.inputs[model_->driver.brake] = pedals.brake;
}

void Footwork::give(Tick& tick, double acceleration) noexcept {
    press(tick, tick.index == 0 ? Pedals{} : foot_.press(acceleration, tick.signals));
}

void Footwork::stand(Tick& tick, double speed) noexcept {
    foot_.rest();
    const double harder = speed > standing_speed ? model_->step / 2 : 0;
    press(tick, {.brake = clamp01(std::max(tick.inputs[model_->driver.brake], standing_pedal) + harder)});
}

void Footwork::accelerate(Tick& tick, double forward_speed) noexcept {
    const double direction = task_.kind == Kind::accelerate ? 1 : -1;
    const bool by_ratios = task_.ratios != nullptr && task_.pedal == 0 && !task_.acceleration;
    select(tick, by_ratios ? 0 : direction);
    done_ = ended_ = ended_ || direction * forward_speed >= task_.speed;
    if (task_.acceleration && !ended_) {
        give(tick, *task_.acceleration);
    } else {
        press(tick, {.throttle = ended_ ? 0 : task_.pedal});
    }
}

void Footwork::decelerate(Tick& tick, double speed) noexcept {
    ended_ = ended_ || speed < task_.speed;
    done_ = done_ || ended_ || speed < standing_speed;
    if (ended_ || !task_.acceleration) {
        // A run that starts on the move starts with its brakes off.
        press(tick, {.brake = ended_ || (tick.index == 0 && speed > 0) ? 0 : task_.pedal});
    } else if (speed < crawling_speed) {
        stand(tick, speed);
    } else {
        give(tick, -*task_.acceleration);
    }
}

void Footwork::hold_speed(Tick& tick, double forward_speed) noexcept {
    const double direction = task_.speed < 0 ? -1 : 1;
    const double speed = std::abs(forward_speed);
    // The last of the way is lost in the pedal's delay.
    const double stopping = std::sqrt(2 * stopping_rate * std::max(room_ - 0.3 * speed, 0.0));
    const double target = std::min(std::abs(task_.speed), stopping);
    const bool wrong_way = !selected_ && direction * forward_speed < -crawling_speed;
    const bool arrived = task_.speed == 0 || room_ < arrival_margin;
    if (wrong_way || (arrived && speed < crawling_speed)) {
        stand(tick, speed);
        done_ = !wrong_way && speed < standing_speed;
        return;
    }
    if (task_.speed != 0) {
        select(tick, direction);
    }
    const double error = target - (task_.speed == 0 ? speed : direction * forward_speed);
    const bool stopping_soon = target < std::abs(task_.speed) || target == 0;
    const double slowing =
        stopping_soon ? stopping_rate * clamp01(speed / std::max(target, standing_speed)) : 0;
    give(tick, limited(error / closing_time - slowing, task_.acceleration.value_or(usual_acceleration)));
    done_ = done_ || (!stopping_soon && room_ == unlimited && std::abs(error) < speed_tolerance);
}

void Footwork::set_ratios(Tick& tick) noexcept {
    const bool on = busy_ && task_.ratios != nullptr && !ended_;
    if (!on && !ratios_on_) {
        return;
    }
    ratios_on_ = on;
    const double lag = model_->vehicle.brakes().settings().lag;
    const double share = lag > 0 ? clamp01(elapsed_ / lag) : 1;
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
        Wheel& wheel = wheels_[w];
        wheel.now = on ? blend(wheel.from, task_.ratios->ramped[w], share) : 0;
        const double lock = on ? task_.ratios->lock[w] : 0;
        const bool braking = !on || task_.kind == Kind::decelerate;
        const double direction = on && task_.kind == Kind::accelerate_backward ? -1 : 1;
        tick.inputs[wheel.drive] = braking || lock > 0 ? 0 : direction * wheel.now;
        tick.inputs[wheel.brake] = braking ? std::max(wheel.now, lock) : lock;
    }
}

void Footwork::read(Tick& tick) noexcept {
    // Before the start there are no signals yet.
    const double forward_speed = tick.index == 0 ? model_->start.speed : tick.signals[forward_speed_];
    const double speed = tick.index == 0 ? std::abs(forward_speed) : tick.signals[speed_];
    elapsed_ += tick.index == 0 ? 0 : model_->step;
    if (busy_) {
        tick.inputs[model_->driver.auto_clutch] = 1;
        switch (task_.kind) {
        case Kind::accelerate:
        case Kind::accelerate_backward:
            accelerate(tick, forward_speed);
            break;
        case Kind::decelerate:
            decelerate(tick, speed);
            break;
        case Kind::hold_speed:
            hold_speed(tick, forward_speed);
            break;
        case Kind::coast:
            press(tick, {});
        }
    }
    set_ratios(tick);
}

} // namespace driveloop
