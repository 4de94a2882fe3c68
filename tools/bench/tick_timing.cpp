#include "tools/bench/tick_timing.h"

#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/ticker.h"
#include "tools/rewind/rewindable_drive.h"
#include "tools/run/run_ports.h"

#include <numeric>

namespace driveloop {
namespace {

constexpr int replays = 5;

using Stopwatch = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

/// Pulls away in drive and weaves gently, so that tyres, gearbox, assists and washout all have work.
class Weaver final : public Port {
public:
    explicit Weaver(const SignalTable& table)
        : throttle_(table.id("driver.throttle")), steering_(table.id("driver.steering")),
          selector_(table.id("driver.selector")) {}

    void read(Tick& tick) noexcept override {
        tick.inputs[selector_] = 1;
        tick.inputs[throttle_] = 0.4;
        tick.inputs[steering_] = 0.15 * std::sin(tick.time); // rad at the rim
    }

private:
    SignalId throttle_, steering_, selector_;
};

struct Unwatched final : DriveWatcher {
    void follow(const Tick& /*tick*/, const Scripts& /*scripts*/) override {}
    void wound_to(const Tick& /*tick*/, const Scripts& /*scripts*/) override {}
};

void refuse_fault(const Ticker& ticker) {
    if (is_failure(ticker.latched_fault())) {
        throw std::runtime_error(fmt::format("the timing is void: {}", describe(ticker.latched_fault())));
    }
}

/// Calls `after_tick()` within the time taken, and once before it.
template <typename AfterTick>
TimedRun drive(const RunPlan& plan, int ticks, AfterTick after_tick) {
    Simulation simulation(plan.model);
    Weaver weaver(simulation.table());
    Scripts scripts(plan.run, plan.scenario, simulation);
    Ticker ticker(simulation);
    plan.scenario ? ticker.attach(scripts) : ticker.attach(weaver);
    ticker.start();
    after_tick();
    int done = 0;
    const auto began = Stopwatch::now();
    for (bool over = false; !over; over = ++done == ticks || (plan.scenario && scripts.finished())) {
        ticker.advance();
        after_tick();
    }
    const Microseconds spent = Stopwatch::now() - began;
    refuse_fault(ticker);
    return {spent.count() / done, done, simulation.signals()[simulation.table().id("body.speed")]};
}

double worst_of_one_rewind(const RunPlan& plan, int ticks) {
    Simulation simulation(plan.model);
    const Timing timing;
    RunPorts ports(plan, simulation, timing);
    Unwatched watcher;
    RewindableDrive rewindable(plan, simulation, ports, watcher, false);
    Weaver weaver(simulation.table());
    Ticker ticker(simulation);
    if (!plan.scenario) {
        ticker.attach(weaver);
    }
    ticker.step_by(rewindable);
    ticker.start();

    // No two rewinds wait for the same number of ticks, so preemption is left out by the clock and not by
    // replays.
    HostClock clock;
    const auto worst_until = [&](auto done) {
        std::int64_t worst = 0; // ns
        for (bool over = false; !over; over = done(rewindable.status())) {
            while (!rewindable.await_ready()) {
            }
            const std::int64_t began = clock.thread_time();
            ticker.advance();
            worst = std::max(worst, clock.thread_time() - began);
        }
        return 1e-3 * static_cast<double>(worst);
    };
    const auto at_end = [&](const DriveStatus& status) {
        return std::cmp_greater_equal(status.tick, ticks) || status.phase == DriveStatus::Phase::over;
    };
    worst_until(at_end);
    const std::uint64_t middle = rewindable.status().tick / 2;
    rewindable.give({DriveOrder::Kind::wind_to, static_cast<double>(middle) * plan.model->step});
    const double winding =
        worst_until([](const DriveStatus& status) { return status.phase == DriveStatus::Phase::frozen; });
    rewindable.give({DriveOrder::Kind::resume});
    const double handed_over =
        static_cast<double>(rewindable.status().tick) + CabBlend::hand_over_time / plan.model->step;
    const double resuming = worst_until([&](const DriveStatus& status) {
        return static_cast<double>(status.tick) >= handed_over || at_end(status);
    });
    rewindable.close();
    refuse_fault(ticker);
    return std::max(winding, resuming);
}

} // namespace

TimedRun time_run(const RunPlan& plan, int ticks) {
    return drive(plan, ticks, [] {});
}

TickSpread time_each_tick(const RunPlan& plan, int ticks) {
    std::vector<double> least(static_cast<std::size_t>(ticks) + 1, unlimited);
    std::size_t tick = 0;
    for (int replay = 0; replay < replays; ++replay) {
        Stopwatch::time_point last;
        tick = 0;
        drive(plan, ticks, [&] {
            const auto now = Stopwatch::now();
            double& cost = least[tick++];
            cost = std::min(cost, Microseconds(now - std::exchange(last, now)).count());
        });
    }
    const std::span costs = std::span(least).subspan(1, tick - 1); // the first is the start
    std::ranges::sort(costs);
    return {std::reduce(costs.begin(), costs.end()) / static_cast<double>(costs.size()),
            costs[costs.size() * 999 / 1000], costs.back()};
}

double time_rewind(const RunPlan& plan, int ticks) {
    double least = unlimited;
    for (int replay = 0; replay < replays; ++replay) {
        least = std::min(least, worst_of_one_rewind(plan, ticks));
    }
    return least;
}

} // namespace driveloop
