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

double starting_speed(const SpeedTrace& trace) {
    return trace.by_distance() ? Route(trace).entry_speed() : trace.speed.front();
}

CycleDriver::CycleDriver(const Simulation& simulation, SpeedTrace trace)
    : model_(&simulation.model()), foot_(simulation), speed_(simulation.table().id("body.vx")) {
    if (!trace.grade.empty()) {
        grade_ = simulation.table().id("road.grade");
    }
    if (trace.by_distance()) {
        route_.emplace(std::move(trace));
        return;
    }
    trace_ = Curve(trace.time, std::move(trace.speed));
    if (grade_) {
        grades_ = Curve(std::move(trace.time), std::move(trace.grade));
    }
}

CycleDemand CycleDriver::demand_at(double time) const noexcept {
    const double ahead = trace_(time + reaction_time + look_ahead / 2);
    const double slope = (ahead - trace_(time + reaction_time - look_ahead / 2)) / look_ahead;
    return {trace_(time), slope, grades_(time), std::max(trace_(time), ahead) < standing_speed};
}

void CycleDriver::read(Tick& tick) noexcept {
    const double speed = tick.index == 0 ? model_->start.speed : tick.signals[speed_];
    const double step = tick.index == 0 ? 0 : model_->step;
    distance_ += speed * step;
    demand_ = route_ ? route_->advance(distance_, speed, step) : demand_at(tick.time);
    if (grade_) {
        tick.inputs[*grade_] = demand_.grade;
    }
    Pedals pedals;
    if (demand_.stand && speed < 6 * standing_speed) {
        foot_.rest();
        pedals.brake = std::min(std::max(tick.inputs[model_->driver.brake], standing_pedal) +
                                    (std::abs(speed) > 0.02 ? model_->step / 2 : 0),
                                1.0);
    } else if (tick.index > 0) {
        pedals = foot_.press(demand_.acceleration + (demand_.speed - speed) / closing_time, tick.signals);
    }
    tick.inputs[model_->driver.auto_clutch] = 1;
    tick.inputs[model_->driver.selector] = static_cast<double>(Selector::drive);
    tick.inputs[model_->driver.throttle] = pedals.throttle;
    tick.inputs[model_->driver.brake] = pedals.brake;
}

std::pair<double, double> CycleDriver::range_around(double time) const noexcept {
    const std::vector<double>& times = trace_.x();
    double low = std::min(trace_(time - band_time), trace_(time + band_time));
    double high = std::max(trace_(time - band_time), trace_(time + band_time));
    for (std::size_t i = trace_.locate(time - band_time).index + 1;
         i < times.size() && times[i] < time + band_time; ++i) {
        low = std::min(low, trace_.y()[i]);
        high = std::max(high, trace_.y()[i]);
    }
    return {low, high};
}

void CycleDriver::write(const Tick& tick) noexcept {
    if (finished_) {
        return;
    }
    if (demand_.stand || distance_ > headway_ + 1) {
        headway_ = distance_;
        headway_time_ = tick.time;
    }
    stuck_ = route_ && tick.time - headway_time_ > patience;
    finished_ = route_ ? route_->finished() || stuck_ : tick.time >= trace_.x().back() - model_->step / 2;
    if (tick.time < next_sample_) {
        return;
    }
    next_sample_ += sample_time;
    const auto [low, high] = route_ ? std::pair(demand_.speed, demand_.speed) : range_around(tick.time);
    const double speed = tick.signals[speed_];
    const double error = speed - demand_.speed;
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
