#include "io/udp/link_client.h"
#include "rt_core/world/model.h"
#include "tests/tick_guard/guarded_run.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <limits>
#include <mutex>

namespace driveloop {
namespace {

/// A port that does whatever it is given to do.
class Plant final : public Port {
public:
    explicit Plant(std::function<void(Tick&)> deed) : deed_(std::move(deed)) {}
    void read(Tick& tick) noexcept override { deed_(tick); }

private:
    std::function<void(Tick&)> deed_;
};

Offences offences_of(std::function<void(Tick&)> deed) {
    Plant plant(std::move(deed));
    GuardedRun run({.duration = "1"}, {&plant});
    run.tick(10);
    return run.offences;
}

TEST(TickGuard, CatchesAPlantedAllocation) {
    std::unique_ptr<double> kept;
    const Offences offences =
        offences_of([&](const Tick& tick) { kept = std::make_unique<double>(tick.time); });
    EXPECT_GE(offences.allocations, 2 * 10U);
}

TEST(TickGuard, CatchesAPlantedLockThatIsNeverContended) {
    std::mutex mutex;
    EXPECT_EQ(offences_of([&](Tick&) { const std::scoped_lock lock(mutex); }).locks, 10U);
}

TEST(TickGuard, CatchesAPlantedSleepAndAPlantedWrite) {
    if (!guard_sees_system_calls()) {
        GTEST_SKIP() << "system calls go unwatched with this kernel or build";
    }
    EXPECT_EQ(offences_of([](Tick&) { std::this_thread::sleep_for(std::chrono::microseconds(1)); }),
              (Offences{.system_calls = 10, .last_system_call = SYS_clock_nanosleep}));
    std::ofstream file("/dev/null");
    EXPECT_EQ(offences_of([&](Tick&) { file << 'x' << std::flush; }),
              (Offences{.system_calls = 10, .last_system_call = SYS_write}));
}

class WholeTick : public testing::TestWithParam<std::string> {
protected:
    WholeTick() { std::filesystem::create_directories(folder); }
    ~WholeTick() override { std::filesystem::remove_all(folder); }

    /// The vehicle under way, with a recorder, a CSV log and the dashboard.
    [[nodiscard]] RunRequest request() const {
        return {.setup = {.vehicle = GetParam(), .overrides = {"start.speed=15"}},
                .duration = "1000",
                .clock = "realtime",
                .record = folder / "run.mcap",
                .csv = folder / "run.csv",
                .signals = "*"};
    }

    [[nodiscard]] std::string file(const std::string& name, std::string_view text) const {
        std::ofstream(folder / name) << text;
        return folder / name;
    }

    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("driveloop_guard_" + std::to_string(getpid()));
};

TEST_P(WholeTick, IsCleanInAHardDriveOnEveryGround) {
    RunRequest drive = request();
    drive.inputs = file("inputs.csv", "time,driver.selector,driver.throttle,driver.brake,driver.steering\n"
                                      "0,1,1,0,0\n8,1,1,0,0\n9,1,0,0,4\n10,1,0,0,-4\n11,1,0,1,0\n"
                                      "17,-1,0,1,0\n18,-1,1,0,0\n20,2,0,1,0\n");
    for (const std::string& ground : shipped_names(FileKind::ground)) {
        drive.setup.ground = ground;
        GuardedRun run(drive);
        run.tick(22'000);
        EXPECT_EQ(run.offences, Offences{}) << ground;
        // Soil may take more than the engine gives.
        EXPECT_GT(run.ports.drive().top_speed, run.simulation.model().soil.empty() ? 16 : 14) << ground;
    }
}

TEST_P(WholeTick, IsCleanInEveryShippedScenario) {
    RunRequest drive = request();
    drive.setup.overrides.clear();
    for (const std::string& scenario : shipped_names(FileKind::scenario)) {
        drive.setup.scenario = scenario;
        GuardedRun run(drive);
        run.tick(scenario == "sine_with_dwell" && GetParam() == "car" ? 80'000 : 7'000);
        EXPECT_EQ(run.offences, Offences{}) << scenario;
    }
}

TEST_P(WholeTick, IsCleanOnSoilAsThePoolOverflowsAndSnapshotsAreTaken) {
    RunRequest drive = request();
    drive.setup.ground = "soft_field";
    drive.setup.overrides.emplace_back("ground.soil_tiles=512");
    GuardedRun run(drive);
    Simulation snapshot = run.simulation;
    for (int second = 0; second < 8; ++second) {
        run.tick(1000);
        guard(run.offences, [&] {
            snapshot = run.simulation;
            snapshot.step();
            run.simulation = snapshot;
        });
    }
    EXPECT_EQ(run.offences, Offences{});
    EXPECT_GT(run.simulation.signals()[run.simulation.table().id("soil.reused")], 0);
}

TEST_P(WholeTick, IsCleanOnACycleAndThroughEveryFault) {
    RunRequest drive = request();
    drive.cycle = file("cycle.csv", "time [s],speed [m/s]\n0,15\n2,16\n10,0\n12,0\n");
    GuardedRun run(drive);
    run.tick(13'000);
    for (const Fault fault : {Fault::not_armed, Fault::loop_stalled, Fault::exiting}) {
        run.input("safety.arm") = 0;
        run.tick(1000, fault);
        EXPECT_EQ(run.ticker.latched_fault(), fault);
        run.input("safety.arm") = 1;
        run.tick(1000);
    }
    run.input("driver.steering") = std::numeric_limits<double>::quiet_NaN();
    run.tick(1000);
    run.tick(1000, Fault::non_finite_state);
    EXPECT_EQ(run.offences, Offences{});
}

TEST_P(WholeTick, IsCleanAsAUdpCockpitComesAndGoes) {
    RunRequest drive = request();
    drive.setup.overrides.emplace_back("rig.udp.port=0");
    GuardedRun run(drive);
    for (int cockpits = 0; cockpits < 2; ++cockpits) {
        LinkClient cockpit(*Endpoint::parse(run.ports.udp_address()));
        cockpit.send(Subscribe{.names = {"*"}, .rate = 1000});
        double arm = 0;
        const auto send = [&] {
            arm = 1 - arm;
            cockpit.send(Inputs{.names = {"driver.steering", "safety.arm"}, .values = {0.3, arm}});
        };
        EXPECT_TRUE(run.reaches(Fault::none, send));
        run.tick(1000);
        EXPECT_TRUE(run.reaches(Fault::cockpit_silent, [] {}));
    }
    EXPECT_EQ(run.offences, Offences{});
}

TEST_P(WholeTick, IsCleanAsAUsbCockpitDrivesAndIsUnplugged) {
    VirtualCockpit devices;
    const Simulation same_signals(plan_run(request()).model);
    UsbCockpit cockpit(usb_settings(), same_signals.table(), devices.motor.opener());
    GuardedRun run(request(), {&cockpit});
    devices.release_pedals();
    bool down = false;
    EXPECT_TRUE(run.reaches(Fault::none, [&] { devices.wheel->button(0, down = !down); }));
    devices.wheel->axis(0, 3000);
    EXPECT_TRUE(run.reaches(Fault::device_unplugged, [&] {
        if (devices.motor.level != 0) {
            devices.pedals.reset();
        }
    }));
    run.tick(1000);
    EXPECT_EQ(run.offences, Offences{});
}

TEST_P(WholeTick, IsCleanAsTheKeyboardDrives) {
    const int keys = posix_openpt(O_RDWR | O_NOCTTY);
    ASSERT_EQ(unlockpt(keys), 0);
    const int terminal = open(ptsname(keys), O_RDWR | O_NOCTTY);
    {
        const Simulation same_signals(plan_run(request()).model);
        KeyboardCockpit keyboard(same_signals.table(), KeyboardRole::driver, {}, terminal);
        GuardedRun run(request(), {&keyboard});
        constexpr std::string_view typed = "\nd\033[A\033[D\033[C\033[B c+-hnrpq";
        ASSERT_EQ(write(keys, typed.data(), typed.size()), std::ssize(typed));
        EXPECT_TRUE(eventually([&] { return keyboard.finished(); }));
        run.tick(1000);
        EXPECT_EQ(run.input("driver.selector"), 2);
        EXPECT_EQ(run.offences, Offences{});
    }
    close(terminal);
    close(keys);
}

INSTANTIATE_TEST_SUITE_P(Shipped, WholeTick, testing::ValuesIn(shipped_names(FileKind::vehicle)),
                         [](const auto& vehicle) { return vehicle.param; });

} // namespace
} // namespace driveloop
