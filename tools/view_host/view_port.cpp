#include "tools/view_host/view_port.h"

#include "drivers/cockpit/key_controls.h"
#include "rt_core/math/scalar.h"
#include "tools/view_host/view_host.h"

namespace driveloop {

ViewPort::ViewPort(std::shared_ptr<ViewHost> host, const SignalTable& table, std::string title,
                   std::string settings, bool pedals)
    : host_(std::move(host)), pedals_(pedals), throttle_(table.id("driver.throttle")),
      brake_(table.id("driver.brake")), clutch_(table.id("driver.clutch")),
      auto_clutch_(table.id("driver.auto_clutch")), steering_(table.id("driver.steering")),
      speed_(table.id("body.speed")), lock_(table.id("steering.lock")) {
    ViewRun run{.title = std::move(title), .settings = std::move(settings)};
    for (SignalId id = 0; id < table.size(); ++id) {
        if (is_viewed(table[id].name)) {
            viewed_.push_back(id);
            run.signals.push_back(table[id].name);
        }
    }
    channel_ = std::make_shared<ViewChannel>(std::move(run));
    for (const SignalId id : table.inputs()) {
        if (is_cab_switch(table[id].name) && id != throttle_ && id != brake_ && id != clutch_ &&
            id != steering_) {
            channel_->allowed.emplace(table[id].name, id);
        }
    }
    host_->serve(channel_);
}

ViewPort::~ViewPort() {
    if (!signals_.empty()) {
        post();
    }
}

void ViewPort::read(Tick& tick) noexcept {
    // One in each tick, so that a press and its release are both seen.
    if (const ViewChannel::Switch* moved = channel_->switches.front()) {
        tick.inputs[moved->input] = moved->value;
        channel_->switches.pop();
    }
    const bool news = channel_->seat.collect();
    const ViewChannel::Seat& seat = channel_->seat.latest();
    if (!pedals_) {
        return;
    }
    if (seat.pedals.driving) {
        drive(seat.pedals, tick, std::max(tick.time - time_, 0.0));
    } else if (seat.silent && news) {
        tick.raise(Fault::cockpit_silent);
        tick.inputs[throttle_] = moved_.throttle = 0;
    }
}

void ViewPort::drive(const ViewPedals& asked, Tick& tick, double elapsed) noexcept {
    constexpr double pedal_rate = 8; // travel per second
    constexpr double rim_rate = 8;   // rad/s
    if (!moved_.driving) {
        moved_.driving = true;
        rim_ = tick.signals[steering_];
    }
    const auto follow = [&](double& pedal, double wanted) {
        return pedal = move_towards(pedal, clamp01(wanted), pedal_rate * elapsed);
    };
    tick.inputs[throttle_] = follow(moved_.throttle, asked.throttle);
    tick.inputs[brake_] = follow(moved_.brake, asked.brake);
    tick.inputs[clutch_] = follow(moved_.clutch, asked.clutch);
    clutch_by_foot_ = clutch_by_foot_ || asked.clutch > 0;
    tick.inputs[auto_clutch_] = as_number(!clutch_by_foot_);
    const double angle = limited(asked.turn, 1) * tick.signals[lock_] * usable_lock(tick.signals[speed_]);
    tick.inputs[steering_] = rim_ = move_towards(rim_, angle, rim_rate * elapsed);
}

void ViewPort::write(const Tick& tick) noexcept {
    time_ = tick.time;
    signals_ = tick.signals;
    if (std::abs(time_ - posted_at_) > 0.999 * frame_period) {
        post();
    }
}

void ViewPort::post() noexcept {
    ViewFrame& frame = channel_->frames.draft();
    frame.time = posted_at_ = time_;
    std::ranges::transform(viewed_, frame.values.begin(), [&](SignalId id) { return signals_[id]; });
    channel_->frames.post();
}

} // namespace driveloop
