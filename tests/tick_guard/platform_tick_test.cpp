#include "tests/support/scratch_folder.h"
#include "tests/tick_guard/guarded_run.h"
#include "tests/tools/platform_bench.h"
#include "tools/emulators/platform/emulator_socket.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

TEST(PlatformTick, ThePortCommitsNoOffence) {
    const ScratchFolder folder;
    const std::string port = folder.path("base");
    const EmulatorSocket socket({.device = port}, port);
    GuardedRun run(
        {.setup = {.rig = "thanos",
                   .overrides = {"rig.platform.base.device=" + port, "rig.platform.base.quiet_time=0",
                                 "rig.platform.base.timeout=60", "rig.timing.stall=60"}},
         .duration = "60"});
    run.tick(5);
    run.input("platform.engage") = 1;
    const SignalId state = run.simulation.table().id("platform.state");
    ASSERT_TRUE(eventually([&] {
        run.tick(1);
        return run.simulation.signals()[state] != 0;
    }));
    run.input("platform.stop") = 1;
    EXPECT_TRUE(run.reaches(Fault::platform_fault, [] {}));
    run.tick(100, Fault::exiting);
    EXPECT_EQ(run.offences, Offences{});
}

/// The stream is no part of the tick, but it has deadlines too.
TEST(PlatformTick, NoDriverCommitsAnOffence) {
    for (const char* name : {"moog_2000e", "moog_mbe", "thanos", "smc3", "packet_base"}) {
        PlatformBench bench(name);
        ASSERT_TRUE(bench.raise());
        Offences offences;
        bench.request.park = true;
        for (int n = 0; n < 20'000 && bench.status().mode != PlatformMode::parked; ++n) {
            const BasePackets replies = bench.base->take_replies();
            guard(offences, [&] {
                bench.driver->wake(bench.period);
                for (const auto& reply : replies) {
                    bench.driver->receive(reply);
                }
                bench.packet = bench.driver->step(bench.request);
                bench.driver->note_link(true);
            });
            bench.base->hear(bench.packet);
            bench.base->advance(bench.period);
        }
        EXPECT_EQ(bench.status().mode, PlatformMode::parked) << name;
        EXPECT_EQ(offences, Offences{}) << name;
    }
}

} // namespace
} // namespace driveloop
