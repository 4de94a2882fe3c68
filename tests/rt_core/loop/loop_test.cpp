#include "config/reader/setup.h"
#include "config/reader/world_reader.h"
#include "rt_core/loop/loop.h"
#include "rt_core/world/model.h"
#include "tests/rt_core/loop/scripted_clock.h"

#include <gtest/gtest.h>

#include <functional>

namespace driveloop {
namespace {

/// Keeps what it is shown, and does what the test tells it to.
class Probe : public Port {
public:
    struct Seen {
        std::uint64_t index;
        std::int64_t wall_ns;
        std::vector<double> signals;
    };

    void read(Tick& tick) noexcept override { on_read(tick); }
    void write(const Tick& tick) noexcept override {
        seen.push_back({tick.index, tick.wall_ns, {tick.signals.begin(), tick.signals.end()}});
    }
    bool await_ready() override { return ready(); }
    [[nodiscard]] bool finished() const noexcept override { return done; }
    [[nodiscard]] bool moves_hardware() const noexcept override { return hardware; }

    std::function<void(Tick&)> on_read = [](Tick&) {};
    std::function<bool()> ready = [] { return true; };
    bool done = false;
    bool hardware = false;
    std::vector<Seen> seen;
};

class Looping : public testing::Test {
protected:
    static Simulation moving_car() {
        const Document setup = load_setup({.vehicle = "car", .overrides = {"start.speed=15"}});
        return Simulation(compile(read_world(setup.root())));
    }

    LoopResult run(Clock clock, std::optional<double> duration) {
        Loop loop(simulation, {.clock = clock, .duration = duration}, host);
        loop.attach(probe);
        const LoopResult result = loop.run(stop);
        timing = loop.timing();
        return result;
    }

    void drive_round_a_bend(Tick& tick) {
        tick.inputs[id("driver.selector")] = 1;
        tick.inputs[id("driver.throttle")] = 0.4;
        tick.inputs[id("driver.steering")] = 0.5;
    }

    void delay_tick(std::uint64_t index, std::int64_t delay) {
        probe.on_read = [=, this](const Tick& tick) {
            host.oversleep_once(tick.index + 1 == index ? delay : 0);
        };
    }

    [[nodiscard]] SignalId id(std::string_view name) const { return simulation.table().id(name); }
    [[nodiscard]] Fault fault_at(std::size_t tick) const {
        return static_cast<Fault>(probe.seen.at(tick).signals[id("safety.fault")]);
    }

    Simulation simulation = moving_car();
    ScriptedClock host;
    Probe probe;
    Timing timing;
    std::atomic<bool> stop{false};
};

TEST_F(Looping, RunsTickZeroAndThenTheStepsThatCoverTheDuration) {
    probe.on_read = [&](Tick& tick) { tick.inputs[id("driver.brake")] = tick.index == 0 ? 0.25 : 0.5; };
    const LoopResult result = run(Clock::fast, 0.07);
    EXPECT_EQ(result.ending, Ending::duration);
    EXPECT_DOUBLE_EQ(result.time, 0.07);
    ASSERT_EQ(probe.seen.size(), 71U);
    EXPECT_EQ(probe.seen[0].signals[id("driver.brake")], 0.25);
    EXPECT_EQ(probe.seen[1].signals[id("driver.brake")], 0.5);
    EXPECT_EQ(fault_at(70), Fault::none);
    EXPECT_EQ(host.now(), ScriptedClock::boot);
}

TEST_F(Looping, EveryClockGivesTheSameBits) {
    const Simulation fresh = simulation;
    probe.on_read = [&](Tick& tick) { drive_round_a_bend(tick); };
    run(Clock::fast, 0.5);
    const std::vector<double> expected = probe.seen.back().signals;
    for (const Clock clock : {Clock::realtime, Clock::lockstep}) {
        simulation = fresh;
        host.oversleep_once(30 * millisecond);
        run(clock, 0.5);
        EXPECT_EQ(probe.seen.back().signals, expected);
        EXPECT_EQ(timing.ticks(), 500U);
    }
}

TEST_F(Looping, OnlyTheRealTimeClockWaitsForNoPort) {
    int asked = 0;
    probe.ready = [&] { return ++asked % 3 == 0; };
    const Simulation fresh = simulation;
    run(Clock::realtime, 0.01);
    EXPECT_EQ(asked, 0);
    simulation = fresh;
    run(Clock::lockstep, 0.01);
    EXPECT_EQ(asked, 3 * 11);
}

TEST_F(Looping, AStopIsHeardWhileAPortIsNeverReady) {
    probe.hardware = true;
    probe.ready = [&] {
        stop = probe.seen.size() == 5;
        return !stop;
    };
    const LoopResult result = run(Clock::lockstep, std::nullopt);
    EXPECT_EQ(result.ending, Ending::stopped);
    EXPECT_DOUBLE_EQ(result.time, 0.004);
    EXPECT_TRUE(result.at_rest);
}

TEST_F(Looping, EndsWhenAPortHasFinished) {
    probe.on_read = [&](const Tick& tick) { probe.done = tick.index == 12; };
    EXPECT_EQ(run(Clock::fast, std::nullopt).ending, Ending::finished);
    EXPECT_EQ(probe.seen.back().index, 12U);
}

TEST_F(Looping, ATripLatchesAndANonFiniteStateEndsTheRun) {
    probe.on_read = [](Tick& tick) { tick.raise(tick.index == 5 ? Fault::non_finite_state : Fault::none); };
    EXPECT_EQ(run(Clock::fast, 1).ending, Ending::failed);
    EXPECT_EQ(probe.seen.size(), 6U);
    EXPECT_EQ(fault_at(4), Fault::none);
}

TEST_F(Looping, WithoutHardwareAStallIsCaughtUp) {
    delay_tick(10, 600 * millisecond);
    run(Clock::realtime, 1);
    EXPECT_EQ(fault_at(1000), Fault::none);
    EXPECT_EQ(probe.seen[1000].wall_ns, ScriptedClock::boot + (1000 * millisecond));
    EXPECT_EQ(timing.caught_up, 599U);
}

TEST_F(Looping, WithHardwareAStallLatchesAndIsNotPlayedInABurst) {
    probe.hardware = true;
    delay_tick(10, 600 * millisecond);
    run(Clock::realtime, 1);
    EXPECT_EQ(fault_at(9), Fault::none);
    EXPECT_EQ(fault_at(10), Fault::loop_stalled);
    EXPECT_EQ(fault_at(1000), Fault::loop_stalled);
    EXPECT_EQ(probe.seen[11].wall_ns, ScriptedClock::boot + (611 * millisecond));
    EXPECT_EQ(timing.stalls, 1U);
}

TEST_F(Looping, HardwareIsBroughtToRestInRealTimeAfterTheEnd) {
    probe.hardware = true;
    probe.on_read = [&](Tick& tick) { drive_round_a_bend(tick); };
    const LoopResult result = run(Clock::lockstep, 2);
    EXPECT_TRUE(result.at_rest);
    EXPECT_EQ(fault_at(2000), Fault::none);
    EXPECT_EQ(fault_at(2001), Fault::exiting);
    EXPECT_NEAR(result.wall_time, result.wind_down, 1e-9);
    for (const char* name : {"driver.throttle", "steering.torque", "motion.roll"}) {
        EXPECT_GT(std::abs(probe.seen[2000].signals[id(name)]), 1e-3) << name;
        EXPECT_NEAR(probe.seen.back().signals[id(name)], 0, 1e-6) << name;
    }
}

} // namespace
} // namespace driveloop
