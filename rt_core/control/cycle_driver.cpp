#include "rt_core/control/cycle_driver.h"

#include "rt_core/world/model.h"

namespace driveloop {
namespace {

constexpr double band_speed = 0.89;   // m/s
constexpr double band_time = 1;       // s
constexpr double sample_time = 0.01;  // s
constexpr double reaction_time = 0.3; // s that the vehicle takes to answer a pedal
constexpr double look_ahead = 0.8;    // s over which the trace's slope is taken
constexpr double closing_time = 0.9;  // s in which a speed error is to be removed
constexpr double standing_speed = 0.05;
constexpr double standing_pedal = 0.3;

} // namespace

CycleDriver::CycleDriver(const Simulation& simulation, SpeedTrace trace)
    : model_(&simulation.model()), trace_(std::move(trace.time), std::move(trace.speed)), foot_(simulation),
      speed_(simulation.table().id("body.vx")) {}

void CycleDriver::read(Tick& tick) noexcept {
    const double speed = tick.index == 0 ? model_->start.speed : tick.signals[speed_];
    const double ahead = trace_(tick.time + reaction_time + look_ahead / 2);
    const double slope = (ahead - trace_(tick.time + reaction_time - look_ahead / 2)) / look_ahead;
    const double target = trace_(tick.time);
    Pedals pedals;
    if (std::max(target, ahead) < standing_speed && speed < 6 * standing_speed) {
        foot_.rest();
        pedals.brake = std::min(std::max(tick.inputs[model_->driver.brake], standing_pedal) +
                                    (std::abs(speed) > 0.02 ? model_->step / 2 : 0),
                                1.0);
    } else if (tick.index > 0) {
        pedals = foot_.press(slope + (target - speed) / closing_time, tick.signals);
    }
    tick.inputs[model_->driver.selector] = static_cast<double>(Selector::drive);
    tick.inputs[model_->driver.throttle] = pedals.throttle;
    tick.inputs[model_->driver.brake] = pedals.brake;
}

void CycleDriver::write(const Tick& tick) noexcept {
    const std::vector<double>& times = trace_.x();
    finished_ = tick.time >= times.back() - model_->step / 2;
    if (tick.time < next_sample_ || tick.time > times.back()) {
        return;
    }
    next_sample_ += sample_time;
    double low = trace_(tick.time - band_time);
    double high = trace_(tick.time + band_time);
    if (low > high) {
        std::swap(low, high);
    }
    for (std::size_t i = trace_.locate(tick.time - band_time).index + 1;
         i < times.size() && times[i] < tick.time + band_time; ++i) {
        low = std::min(low, trace_.y()[i]);
        high = std::max(high, trace_.y()[i]);
    }
    const double speed = tick.signals[speed_];
    const double error = speed - trace_(tick.time);
    ++samples_;
    samples_in_band_ += as_number(speed >= low - band_speed && speed <= high + band_speed);
    squared_errors_ += square(error);
    greatest_error_ = std::max(greatest_error_, std::abs(error));
}

CycleScore CycleDriver::score() const noexcept {
    const double samples = std::max(samples_, 1.0);
    return {samples_in_band_ / samples, std::sqrt(squared_errors_ / samples), greatest_error_};
}

} // namespace driveloop
