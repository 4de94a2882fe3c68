#include "tools/compare/trace_driver.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double crawl = 0.1; // m/s

double first_value(const ComparisonSettings& setup, const Trace& trace, std::optional<ColumnId> column,
                   double otherwise) {
    return column && trace.has(column) ? trace.value(setup, *column, trace.times.front()) : otherwise;
}

double first_speed(const ComparisonSettings& setup, const Trace& trace) {
    return first_value(setup, trace, setup.first_row.speed,
                       first_value(setup, trace, setup.held_speed, setup.world.start.speed));
}

/// A vehicle at rest starts settled, and needs none.
double lead_in_of(const ComparisonSettings& setup, const Trace& trace) {
    const double step = setup.world.step;
    return std::abs(first_speed(setup, trace)) < crawl ? 0
                                                       : step * std::round(setup.first_row.lead_in / step);
}

} // namespace

StartSettings start_of(const ComparisonSettings& setup, const Trace& trace) {
    const FirstRow& first = setup.first_row;
    StartSettings start = setup.world.start;
    start.speed = first_speed(setup, trace);
    start.lateral_speed = first_value(setup, trace, first.lateral_speed, start.lateral_speed);
    start.yaw_rate = first_value(setup, trace, first.yaw_rate, start.yaw_rate);
    start.heading = first_value(setup, trace, first.heading, start.heading);
    const double run_up = start.speed * lead_in_of(setup, trace);
    start.x = first_value(setup, trace, first.x, start.x) - run_up * std::cos(start.heading);
    start.y = first_value(setup, trace, first.y, start.y) - run_up * std::sin(start.heading);
    return start;
}

TraceDriver::TraceDriver(const ComparisonSettings& setup, const Trace& trace, const Simulation& simulation)
    : setup_(&setup), trace_(&trace), model_(&simulation.model()), lead_in_(lead_in_of(setup, trace)),
      first_gear_(static_cast<int>(std::lround(
          first_value(setup, trace, setup.first_row.gear, model_->start.speed < -crawl ? -1 : 1)))),
      gear_is_logged_(trace.has(setup.first_row.gear)), works_clutch_(!setup.sets("driver.clutch")),
      vx_(simulation.table().id("body.vx")), vy_(simulation.table().id("body.vy")),
      yaw_rate_(simulation.table().id("body.yaw_rate")), foot_(simulation) {
    for (const SignalId id : simulation.table().inputs()) {
        if (simulation.table()[id].name.ends_with(".drive_ratio")) {
            wheel_drives_.push_back(id);
        }
    }
}

void TraceDriver::read(Tick& tick) noexcept {
    const bool leading_in = tick.time < lead_in_ + model_->step / 2;
    const double time = trace_->times.front() + std::max(since_first_row(tick.time), 0.0);
    choose_gear(tick, leading_in);
    if (setup_->held_speed && trace_->has(setup_->held_speed)) {
        hold_speed(tick, *setup_->held_speed, time, leading_in);
    } else if (tick.index > 0) {
        tow(tick, leading_in);
    }
    // What the setup gives comes last, so that it counts.
    for (const ReplayedInput& input : setup_->inputs) {
        if (!input.column || trace_->has(input.column)) {
            tick.inputs[input.signal] = input.column ? value(*input.column, time) : input.value;
        }
    }
    steer(tick, time);
}

/// The first row's gear is put in, and from then on the gearbox decides.
void TraceDriver::choose_gear(Tick& tick, bool leading_in) const noexcept {
    const DriverSignals& driver = model_->driver;
    tick.inputs[driver.selector] = std::clamp(first_gear_, -1, 1);
    tick.inputs[driver.gear] = gear_is_logged_ && leading_in ? first_gear_ : 0;
    tick.inputs[driver.auto_clutch] = as_number(works_clutch_);
}

void TraceDriver::steer(Tick& tick, double time) const noexcept {
    if (const auto& mean = setup_->mean_wheel_angle; mean && trace_->has(mean)) {
        tick.inputs[model_->driver.steering] =
            value(*mean, time) * model_->vehicle.calibration().steering_ratio;
    }
    // The offset makes up whatever the linkage, toe and bump steer left over in the last step.
    for (const ReplayedWheel& wheel : setup_->wheels) {
        if (tick.index > 0 && trace_->has(wheel.column)) {
            tick.inputs[wheel.offset] =
                tick.signals[wheel.offset] + value(wheel.column, time) - tick.signals[wheel.angle];
        }
    }
}

void TraceDriver::hold_speed(Tick& tick, ColumnId speed, double time, bool leading_in) noexcept {
    constexpr double reach = 0.15;    // s each way, over which the logged speed's slope is taken
    constexpr double catching_up = 2; // 1/s
    constexpr double holding_pedal = 0.3;
    const DriverSignals& driver = model_->driver;
    const double wanted = value(speed, time);
    const double ahead = value(speed, time + reach);
    if (std::abs(ahead) > crawl) {
        tick.inputs[driver.selector] = ahead > 0 ? 1 : -1;
    }
    Pedals pedals;
    if (std::max(std::abs(wanted), std::abs(ahead)) < crawl) {
        foot_.rest();
        pedals.brake = holding_pedal;
    } else if (tick.index > 0) {
        const double slope = leading_in ? 0 : (ahead - value(speed, time - reach)) / (2 * reach);
        // The driver feels the acceleration, which in a turn is not the forward speed's slope.
        const double acceleration =
            slope + catching_up * (wanted - tick.signals[vx_]) - tick.signals[yaw_rate_] * tick.signals[vy_];
        pedals = foot_.press(tick.inputs[driver.selector] < 0 ? -acceleration : acceleration, tick.signals);
    }
    tick.inputs[driver.throttle] = pedals.throttle;
    tick.inputs[driver.brake] = pedals.brake;
}

/// Keeps the first row's speed by a torque at every wheel, whatever the pedals and the gear. With these gains
/// the error dies away at about 5 /s, without overshoot.
void TraceDriver::tow(Tick& tick, bool leading_in) noexcept {
    const double error = model_->start.speed - tick.signals[vx_];
    towing_ = limited(towing_ + 25 * error * model_->step, standard_gravity);
    for (const SignalId drive : wheel_drives_) {
        tick.inputs[drive] = leading_in ? (towing_ + 10 * error) / standard_gravity : 0;
    }
}

} // namespace driveloop
