#include "drivers/platform/platform_port.h"
#include "rt_core/world/simulation.h"
#include "tests/tools/platform_bench.h"
#include "tools/run/run_plan.h"

#include <random>

namespace driveloop {
namespace {

/// A car weaving at 100 km/h on an MB-E-6DOF, whose stream has the same 1 ms step.
class PlatformDrive : public testing::Test, protected PlatformBench {
protected:
    PlatformDrive() : PlatformBench("moog_mbe") {}

    void SetUp() override {
        simulation.start();
        drive_for(1);
        input("platform.engage") = 1;
        drive_for(7);
        ASSERT_EQ(status().mode, PlatformMode::running);
        ASSERT_GT(greatest_speed, 0.02);
        greatest_acceleration = 0;
    }

    void TearDown() override {
        EXPECT_EQ(drive().breaches(), 0) << drive().describe();
        EXPECT_EQ(missing_packets, 0);
    }

    double& input(std::string_view name) { return simulation.inputs()[simulation.table().id(name)]; }
    [[nodiscard]] double signal(std::string_view name) const {
        return simulation.signals()[simulation.table().id(name)];
    }

    void tick() {
        input("driver.steering") = 0.3 * std::sin(2 * simulated_time);
        Tick now{.time = simulated_time += 0.001,
                 .wall_ns = std::llround(1e9 * time),
                 .inputs = simulation.inputs(),
                 .signals = simulation.signals()};
        cues.read(now);
        input("safety.trip") = static_cast<double>(now.trip);
        simulation.step();
        cues.write(now);
    }

    void stream() {
        request = cues.ask(std::llround(1e9 * time));
        const Pose before = status().sent;
        exchange();
        cues.tell(status(), 0);
        missing_packets += packet.empty() && time > 0.5 ? 1 : 0;
        for (std::size_t i = 0; i < speeds.size(); ++i) {
            const double speed = (status().sent[i] - before[i]) / period;
            greatest_acceleration = std::max(greatest_acceleration, std::abs(speed - speeds[i]) / period);
            greatest_speed = std::max(greatest_speed, std::abs(speeds[i] = speed));
        }
    }

    void drive_for(double duration, bool ticking = true) {
        for (const double end = time + duration; time < end;) {
            if (ticking) {
                tick();
            }
            stream();
        }
    }

    [[nodiscard]] double sway_error() const { return std::abs(status().sent[1] - signal("motion.sway")); }

    /// In m/s² or rad/s². The limits are 4.9 m/s² and 7 rad/s² or more, so the limiter alone would not do.
    static constexpr double gentle = 1.5;

    Simulation simulation{
        plan_run({.setup = {.rig = "moog_mbe", .overrides = {"start.speed=100 km/h"}}, .duration = "1"})
            .model};
    CueExchange cues{simulation.table(), rig.geometry(), period, 0.1};
    double simulated_time = 0;
    Pose speeds{};
    double greatest_speed = 0;
    double greatest_acceleration = 0;
    int missing_packets = 0;
};

TEST_F(PlatformDrive, APauseFadesOutAndIn) {
    input("platform.hold") = 1;
    tick();
    drive_for(3, false);
    EXPECT_EQ(words(), "holding");
    EXPECT_EQ(status().sent, Pose{});
    input("platform.hold") = 0;
    drive_for(3);
    EXPECT_EQ(words(), "running");
    EXPECT_LT(sway_error(), 1e-4);
    EXPECT_LT(greatest_acceleration, gentle);
}

TEST_F(PlatformDrive, AResetOrATeleportIsBlended) {
    const Simulation earlier = simulation;
    const double earlier_time = simulated_time;
    for (const bool clock_goes_back : {true, false}) {
        drive_for(3.9 + as_number(!clock_goes_back));
        const double sway = signal("motion.sway");
        simulation = earlier;
        simulated_time = clock_goes_back ? earlier_time : simulated_time;
        ASSERT_GT(std::abs(signal("motion.sway") - sway), 0.005);
    }
    drive_for(3);
    EXPECT_EQ(words(), "running");
    EXPECT_LT(sway_error(), 1e-4);
    EXPECT_LT(greatest_acceleration, gentle);
}

TEST_F(PlatformDrive, StalledPhysicsHoldsItAndFadesTheRim) {
    ASSERT_GT(std::abs(signal("steering.torque")), 0.1);
    drive_for(3, false);
    EXPECT_EQ(words(), "holding: the simulation stalled");
    drive_for(1);
    EXPECT_EQ(signal("safety.fault"), static_cast<double>(Fault::loop_stalled));
    EXPECT_EQ(signal("steering.torque"), 0);
    EXPECT_EQ(status().sent, Pose{});
    EXPECT_LT(greatest_acceleration, gentle);
}

TEST_F(PlatformDrive, APoseThatIsNotANumberParksItAndFadesTheRim) {
    std::vector<double> signals(simulation.signals().begin(), simulation.signals().end());
    signals[simulation.table().id("motion.roll")] = std::nan("");
    cues.write({.time = simulated_time + 0.001, .wall_ns = std::llround(1e9 * time), .signals = signals});
    stream();
    drive_for(7);
    EXPECT_EQ(words(), "fault: the simulation reached a non-finite state");
    EXPECT_TRUE(drive().at_home());
    EXPECT_EQ(signal("steering.torque"), 0);
    EXPECT_LT(greatest_acceleration, gentle);
}

TEST_F(PlatformDrive, TicksThatComeUnevenlyLeaveNoGrain) {
    std::minstd_rand random(3);
    int owed = 0;
    for (int n = 0; n < 3000; ++n) {
        for (++owed; owed > 0 && (owed > 2 || random() % 2 == 0); --owed) {
            tick();
        }
        stream();
    }
    EXPECT_EQ(words(), "running");
    // Skipping one pose of a platform at 0.02 m/s would ask for 20 m/s².
    EXPECT_LT(greatest_acceleration, 2 * gentle);
    EXPECT_LT(sway_error(), 1e-3);
}

TEST(PlatformButtons, OneThatIsDownFromTheStartIsNoPress) {
    const BaseRig rig = load_base_rig({.rig = "moog_mbe"});
    const Simulation simulation(plan_run({.setup = {.rig = "moog_mbe"}, .duration = "1"}).model);
    CueExchange cues(simulation.table(), rig.geometry(), 0.001, 0.1);
    std::vector<double> signals(simulation.table().size());
    std::vector<bool> presses;
    for (const double level : {1, 1, 0, 1, 1}) {
        signals[simulation.table().id("platform.engage")] = level;
        cues.write({.signals = signals});
        presses.push_back(cues.ask(0).engage);
    }
    EXPECT_EQ(presses, (std::vector{false, false, false, true, false}));
}

} // namespace
} // namespace driveloop
