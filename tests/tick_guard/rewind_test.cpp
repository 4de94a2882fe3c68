#include "io/recording/fingerprint.h"
#include "rt_core/loop/ticker.h"
#include "rt_core/motion/cueing.h"
#include "tests/support/scratch_folder.h"
#include "tests/tick_guard/guard.h"
#include "tools/run/run_ports.h"
#include "tools/run/run_supervisor.h"
#include "tools/station/drive_snapshot.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

using Order = DriveOrder::Kind;
using Phase = DriveStatus::Phase;
/// Sets the inputs of the drive's next tick.
using Hands = std::function<void(std::uint64_t, Tick&)>;

struct Nobody final : DriveWatcher, RunSupervisor {
    void follow(const Tick& /*tick*/, const Scripts& /*scripts*/) override {}
    void wound_to(const Tick& /*tick*/, const Scripts& /*scripts*/) override {}
    void take_charge(const RunPlan& /*plan*/, Simulation& /*simulation*/, RunPorts& /*ports*/,
                     Loop& /*loop*/) override {}
    void let_go() override {}
};

/// A drive with the station's ports, ticked under the guard, with a cockpit that the test works.
class Bench final : public Port {
public:
    Bench(const SetupRequest& setup, Hands first_hands)
        : hands(std::move(first_hands)), plan(plan_run({.setup = setup,
                                                        .duration = "1000",
                                                        .clock = "fast",
                                                        .record = folder.path("drive.mcap"),
                                                        .record_rate = "1",
                                                        .supervisor = &nobody,
                                                        .in_batch = true})) {
        ticker.attach(*this);
        for (Port* port : drive.live_ports()) {
            ticker.attach(*port);
        }
        ticker.step_by(drive);
        ticker.attach(snapshots);
        ticker.start();
    }

    void read(Tick& tick) noexcept override { hands(tick.index == 0 ? 0 : now() + 1, tick); }

    void tick() {
        while (!drive.await_ready()) {
        }
        guard(offences, [&] { ticker.advance(); });
        after_tick();
    }
    void tick(int count) {
        for (int done = 0; done < count; ++done) {
            tick();
        }
    }
    void drive_to(std::uint64_t index) {
        drive.give({Order::resume});
        while (now() < index) {
            tick();
        }
    }
    void wind_to(double time) {
        drive.give({Order::wind_to, time});
        for (tick(); drive.status().phase != Phase::frozen;) {
            tick();
        }
    }

    [[nodiscard]] std::uint64_t now() const { return drive.status().tick; }
    [[nodiscard]] SignalId id(std::string_view name) const { return simulation.table().id(name); }
    /// As the cab has it, and as the model has.
    [[nodiscard]] double shown(std::string_view name) const { return drive.signals()[id(name)]; }
    [[nodiscard]] double own(std::string_view name) const { return simulation.signals()[id(name)]; }

    Hands hands;
    std::function<void()> after_tick = [] {};
    ScratchFolder folder;
    Nobody nobody;
    RunPlan plan;
    Timing timing;
    Simulation simulation{plan.model};
    RunPorts ports{plan, simulation, timing};
    RewindableDrive drive{plan, simulation, ports, nobody, false};
    SnapshotPort snapshots{drive, simulation, timing, ports.recorder()};
    Ticker ticker{simulation};
    Offences offences;
};

/// Every vehicle's driver has the same signals.
const DriverSignals& driver() {
    static const DriverSignals signals = [] {
        SignalTable table;
        return DriverSignals(table);
    }();
    return signals;
}

/// Weaves, in steps of 100 ticks, so that the controls stand still while a drive is handed over.
Hands weaving(double throttle, double rim) {
    return [=](std::uint64_t index, Tick& tick) {
        const std::uint64_t stage = index / 100;
        tick.inputs[driver().selector] = 1;
        tick.inputs[driver().throttle] = throttle;
        tick.inputs[driver().steering] = rim * std::sin(0.3 * static_cast<double>(stage));
    };
}

/// The digest of each tick of a run that knows nothing of rewinding.
std::vector<std::uint64_t> plain_run(const RunPlan& plan, const Hands& hands, std::uint64_t last) {
    Simulation simulation(plan.model);
    Scripts scripts(plan.run, plan.scenario, simulation);
    std::vector<std::uint64_t> digests;
    for (std::uint64_t index = 0; index <= last; ++index) {
        Tick tick{.index = index,
                  .time = static_cast<double>(index) * simulation.step_length(),
                  .inputs = simulation.inputs(),
                  .signals = simulation.signals()};
        hands(index, tick);
        scripts.read(tick);
        index == 0 ? simulation.start() : simulation.step();
        scripts.write(tick);
        digests.push_back(digest(simulation.signals()));
    }
    return digests;
}

/// Goes astray from tick 1450, is wound back, and must then drive as if that had never been.
void expect_same_bits(Bench& bench, const std::function<void()>& go_astray, std::uint64_t last) {
    const Hands hands = bench.hands;
    const std::vector<std::uint64_t> plain = plain_run(bench.plan, hands, last);
    bench.drive_to(1450);
    go_astray();
    bench.drive_to(last);
    ASSERT_NE(digest(bench.simulation.signals()), plain[last]);

    bench.hands = hands;
    std::uint64_t unlike = 0;
    for (const double time : {0.35, 1.45}) { // it may be wound forward again, too
        bench.wind_to(time);
        EXPECT_EQ(digest(bench.simulation.signals()), plain[bench.now()]);
    }
    ASSERT_EQ(bench.now(), 1450);
    bench.after_tick = [&] { unlike += digest(bench.simulation.signals()) == plain[bench.now()] ? 0U : 1U; };
    bench.drive_to(last);
    bench.wind_to(2.25); // into the second branch
    bench.drive_to(last);
    bench.after_tick = [] {};
    EXPECT_EQ(unlike, 0);
    EXPECT_EQ(bench.drive.status().rewinds, 2);
    EXPECT_EQ(bench.offences, Offences());
}

TEST(Rewinding, TakesTheRutsBackAndGivesTheSameBits) {
    Bench bench({.vehicle = "offroad_4x4", .ground = "soft_field"}, weaving(0.6, 1));
    expect_same_bits(bench, [&] { bench.hands = weaving(1, -2); }, 4000);
    EXPECT_GT(bench.own("soil.tiles"), 10);
}

TEST(Rewinding, TakesBackOtherVehiclesTheirDriversACrashAndAFault) {
    Bench bench(
        {.scenario = "crash_junction", .overrides = {"fault.burst.kind=blow_out", "fault.burst.wheel=1L"}},
        [](std::uint64_t, Tick&) {});
    expect_same_bits(bench, [&] { bench.drive.give({Order::set, 1, bench.id("fault.burst.on")}); }, 4000);
    EXPECT_GE(bench.own("other.truck.impact.count"), 1);
}

TEST(Rewinding, ReachesBackFiveMinutesAndNoFurther) {
    const ScratchFolder folder;
    const std::string scenario = folder.write("ramp.toml", R"(kind = "scenario"
        step.ramp = { at = "100 s", set.driver.throttle = "0.3 + step.time / 1000 s" })");
    Bench bench({.scenario = scenario,
                 .vehicle = "offroad_4x4",
                 .ground = "soft_field",
                 .overrides = {"run.step=5 ms"}},
                weaving(0.2, 0.2));
    const std::vector<std::uint64_t> plain = plain_run(bench.plan, bench.hands, 61'500);
    bench.drive_to(62'100); // 310.5 s
    bench.wind_to(307.5);   // soil, script and vehicle were saved over those of five minutes before
    EXPECT_EQ(digest(bench.simulation.signals()), plain[61'500]);
    bench.wind_to(10.5);
    EXPECT_EQ(bench.now(), 2100);
    EXPECT_EQ(digest(bench.simulation.signals()), plain[2100]);
    bench.wind_to(0);
    EXPECT_EQ(bench.now(), 2000);
}

TEST(Rewinding, KeepsThePlatformAndTheRimWithinTheirLimits) {
    Bench bench({.overrides = {"start.speed=80 km/h"}}, weaving(0.5, 1.2));
    const GeometrySettings& geometry = bench.plan.model->platform.cueing().settings().geometry;
    const Geometry kinematics(geometry);
    const double step = bench.simulation.step_length();
    Pose pose{};
    Pose rate{};
    Legs legs = kinematics.neutral_legs();
    double torque = 0;
    double own_roll = 0;
    double own_jump = 0;
    double worst = 0; // share of a limit
    double reach = 0;
    bool within_travel = true;
    bench.after_tick = [&] {
        for (std::size_t i = 0; i < pose.size(); ++i) {
            const double next = bench.drive.signals()[bench.id("motion.surge") + i];
            const double speed = (next - std::exchange(pose[i], next)) / step;
            const double acceleration = (speed - std::exchange(rate[i], speed)) / step;
            worst = std::max({worst, std::abs(speed) / geometry.axes[i].speed,
                              std::abs(acceleration) / geometry.axes[i].acceleration});
        }
        const Legs before = std::exchange(legs, kinematics.legs_at(pose));
        for (std::size_t i = 0; i < geometry.legs.size(); ++i) {
            worst = std::max(worst, std::abs(legs[i] - before[i]) / step / geometry.legs[i].limits.speed);
        }
        const double sent = bench.shown("steering.torque");
        worst = std::max(worst, std::abs(sent - std::exchange(torque, sent)) / step / 2000);
        within_travel = within_travel && kinematics.within_travel(pose);
        reach = std::max(reach, std::abs(pose[3]));
        const double roll = bench.own("motion.roll");
        own_jump = std::max(own_jump,
                            std::abs(roll - std::exchange(own_roll, roll)) / step / geometry.axes[3].speed);
    };
    torque = bench.shown("steering.torque");
    for (const double back_to : {1.55, 2.75, 0.85, 2.15}) {
        bench.drive_to(3700);
        bench.wind_to(back_to);
    }
    bench.tick(6000);
    EXPECT_LT(std::abs(pose[3]), 1e-6);
    EXPECT_EQ(bench.shown("steering.torque"), 0);
    reach = 0;
    bench.drive_to(6000);

    EXPECT_GT(own_jump, 10); // what the cab was spared
    EXPECT_GT(reach, 1 * degree);
    EXPECT_LE(worst, 1 + 1e-6);
    EXPECT_TRUE(within_travel);
    EXPECT_EQ(bench.offences, Offences());
}

TEST(Rewinding, BlendsThePedalsAndTheRimIntoTheTraineesHands) {
    const auto holding = [](double throttle, double rim) {
        return [=](std::uint64_t, Tick& tick) {
            tick.inputs[driver().throttle] = throttle;
            tick.inputs[driver().steering] = rim;
        };
    };
    Bench bench({}, holding(0.8, 2));
    bench.drive_to(1000);
    bench.wind_to(0.5);
    bench.hands = holding(0, -1);
    bench.drive_to(501);
    EXPECT_NEAR(bench.own("driver.throttle"), 0.8, 1e-4);
    EXPECT_NEAR(bench.own("driver.steering"), 2, 1e-4);
    bench.drive_to(1500);
    EXPECT_NEAR(bench.own("driver.throttle"), 0.4, 1e-9);
    EXPECT_NEAR(bench.own("driver.steering"), 0.5, 1e-9);
    bench.drive_to(2501);
    EXPECT_EQ(bench.own("driver.throttle"), 0);
    EXPECT_EQ(bench.own("driver.steering"), -1);
}

TEST(Rewinding, ClearsNoFaultAndLetsTheTraineeArmWhileFrozen) {
    constexpr auto unplugged = static_cast<double>(Fault::device_unplugged);
    Bench bench({}, [](std::uint64_t, Tick&) {});
    bench.drive_to(500);
    bench.hands = [](std::uint64_t, Tick& tick) { tick.raise(Fault::device_unplugged); };
    bench.tick();
    bench.hands = [](std::uint64_t, Tick&) {};
    bench.drive_to(1000);
    bench.wind_to(0.2);
    EXPECT_EQ(bench.own("safety.fault"), 0);
    EXPECT_EQ(bench.shown("safety.fault"), unplugged);
    bench.drive_to(900);
    EXPECT_EQ(bench.own("safety.fault"), unplugged);

    bench.wind_to(0.8);
    bench.drive.give({Order::press, 1, bench.id("safety.arm")});
    bench.tick(200);
    EXPECT_EQ(bench.shown("safety.fault"), 0);
    bench.drive_to(803);
    EXPECT_EQ(bench.own("safety.fault"), 0);
    EXPECT_EQ(bench.offences, Offences());
}

} // namespace
} // namespace driveloop
