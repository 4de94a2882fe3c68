#include "rt_core/loop/loop.h"

#include "rt_core/loop/pacer.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace driveloop {
namespace {

/// The fewest steps that cover `duration`, forgiving the rounding of one that is a whole number of them.
double steps_in(double duration, double step) {
    return std::ceil((duration / step) - 1e-6);
}

} // namespace

Loop::Loop(Simulation& simulation, const LoopSettings& settings, HostClock& host)
    : ticker_(simulation), settings_(settings), host_(&host),
      last_tick_(steps_in(settings.duration.value_or(std::numeric_limits<double>::infinity()),
                          simulation.step_length())) {}

void Loop::attach(Port& port) {
    ticker_.attach(port);
    moves_hardware_ = moves_hardware_ || port.moves_hardware();
}

LoopResult Loop::run(const std::atomic<bool>& stop) {
    const bool realtime = settings_.clock == Clock::realtime;
    while (!realtime && !ports_ready() && !stop.load(std::memory_order_relaxed)) {
    }
    ticker_.start(settings_.clock == Clock::fast ? 0 : host_->now());

    const std::int64_t began = host_->now();
    Pacer pacer(*host_, ticker_.step_length(), timing_);
    std::optional<Ending> end = ending(stop);
    for (; !end; end = ending(stop)) {
        if (realtime) {
            paced_tick(pacer, Fault::none);
        } else if (ports_ready()) {
            unpaced_tick();
        }
    }

    LoopResult result{.ending = *end, .fault = ticker_.latched_fault(), .time = ticker_.tick().time};
    if (moves_hardware_) {
        // Hardware comes to rest in real time under any clock: a lockstep peer may have gone.
        if (!realtime) {
            pacer = Pacer(*host_, ticker_.step_length(), timing_);
        }
        result.at_rest = wind_down(pacer);
        result.wind_down = ticker_.tick().time - result.time;
    }
    result.wall_time = to_seconds(host_->now() - began);
    return result;
}

std::optional<Ending> Loop::ending(const std::atomic<bool>& stop) const noexcept {
    if (ticker_.latched_fault() == Fault::non_finite_state) {
        return Ending::failed;
    }
    if (static_cast<double>(ticker_.tick().index) >= last_tick_) {
        return Ending::duration;
    }
    if (std::ranges::any_of(ticker_.ports(), &Port::finished)) {
        return Ending::finished;
    }
    return stop.load(std::memory_order_relaxed) ? std::optional(Ending::stopped) : std::nullopt;
}

bool Loop::ports_ready() const {
    return std::ranges::all_of(ticker_.ports(), &Port::await_ready);
}

void Loop::paced_tick(Pacer& pacer, Fault trip) noexcept {
    const std::int64_t began = pacer.begin_tick();
    if (moves_hardware_ && pacer.lateness() > settings_.limits.stall) {
        // Catching up would play the ramp to rest in a burst, which a person would feel as a jolt.
        pacer.give_up_backlog();
        trip = Fault::loop_stalled;
    }
    ticker_.advance(began, trip);
    pacer.end_tick();
}

void Loop::unpaced_tick() noexcept {
    if (settings_.clock == Clock::fast) {
        ticker_.advance();
        return;
    }
    const std::int64_t began = host_->now();
    ticker_.advance(began);
    timing_.work.add(host_->now() - began);
}

bool Loop::wind_down(Pacer& pacer) noexcept {
    const double give_up_at = ticker_.tick().time + longest_wind_down;
    while (ticker_.tick().time < give_up_at) {
        paced_tick(pacer, Fault::exiting);
        if (ticker_.at_rest()) {
            return true;
        }
    }
    return false;
}

} // namespace driveloop
