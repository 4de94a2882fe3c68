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

class WholeTick : public testing::Test {
protected:
    WholeTick() { std::filesystem::create_directories(folder); }
    ~WholeTick() override { std::filesystem::remove_all(folder); }

    /// The vehicle under way, with a recorder, a CSV log and the dashboard.
    [[nodiscard]] RunRequest request(const std::string& vehicle = "truck") const {
        return {.setup = {.vehicle = vehicle, .overrides = {"start.speed=15"}},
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

TEST_F(WholeTick, IsCleanInAHardDriveOfEveryVehicleAndOnEveryGround) {
    const std::string inputs =
        file("inputs.csv", "time,driver.selector,driver.throttle,driver.brake,driver.steering\n"
                           "0,1,1,0,0\n4,1,1,0,0\n5,1,0,0,4\n6,1,0,0,-4\n7,1,0,1,0\n"
                           "11,-1,0,1,0\n12,-1,1,0,0\n14,2,0,1,0\n");
    std::vector<std::pair<std::string, std::string>> drives;
    for (const std::string& vehicle : shipped_names(FileKind::vehicle)) {
        drives.insert(drives.end(), {{vehicle, "bumps"}, {vehicle, "soft_field"}});
    }
    for (const std::string& ground : shipped_names(FileKind::ground)) {
        drives.insert(drives.end(), {{"car", ground}, {"semi", ground}});
    }
    for (const auto& [vehicle, ground] : drives) {
        RunRequest drive = request(vehicle);
        drive.inputs = inputs;
        drive.setup.ground = ground;
        GuardedRun run(drive);
        run.tick(15'000);
        EXPECT_EQ(run.offences, Offences{}) << vehicle << " on " << ground;
        EXPECT_EQ(run.ticker.latched_fault(), Fault::none) << vehicle << " on " << ground;
        EXPECT_GT(run.ports.drive().distance, 20) << vehicle << " on " << ground;
    }
}

TEST_F(WholeTick, IsCleanInEveryShippedScenario) {
    RunRequest drive = request("");
    drive.setup.overrides.clear();
    for (const std::string& scenario : shipped_names(FileKind::scenario)) {
        if (scenario.starts_with("lessons/")) {
            continue; // they have a test of their own, with a driver
        }
        drive.setup.scenario = scenario;
        GuardedRun run(drive);
        run.tick(scenario == "sine_with_dwell" ? 80'000 : 30'000);
        EXPECT_EQ(run.offences, Offences{}) << scenario;
    }
}

TEST_F(WholeTick, IsCleanAsLoadsChangeAndATrailerBreaksAwayAndFalls) {
    GuardedRun run(request("semi"));
    run.input("driver.selector") = run.input("driver.throttle") = 1;
    for (const char* input : {"axle.3.lift", "unit.trailer.payload.cargo.shift_x",
                              "unit.trailer.joint.release", "unit.trailer.payload.cargo.drop"}) {
        run.input(input) = 1;
        run.tick(4000);
    }
    EXPECT_EQ(run.offences, Offences{});
    EXPECT_EQ(run.simulation.signals()[run.simulation.table().id("unit.trailer.lines.connected")], 0);
}

TEST_F(WholeTick, IsCleanOnSoilAsThePoolOverflowsAndSnapshotsAreTaken) {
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

TEST_F(WholeTick, IsCleanOnACycleAndThroughEveryFault) {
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

TEST_F(WholeTick, IsCleanAsAUdpCockpitComesAndGoes) {
    RunRequest drive = request();
    drive.setup.overrides.emplace_back("rig.udp.listen=0");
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

TEST_F(WholeTick, IsCleanAsAUsbCockpitDrivesAndIsUnplugged) {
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

TEST_F(WholeTick, IsCleanAsTheKeyboardDrives) {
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

} // namespace
} // namespace driveloop
