#include "rt_core/world/model.h"
#include "tests/tick_guard/guarded_run.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

double signal_of(const GuardedRun& run, std::string_view name) {
    return run.simulation.signals()[run.simulation.table().id(name)];
}

TEST(CrashTick, ImpactsBetweenVehiclesOffendNothing) {
    GuardedRun run({.setup = {.scenario = "crash_junction"}});
    run.tick(4000);
    EXPECT_GE(signal_of(run, "other.truck.impact.count"), 1);
    EXPECT_EQ(run.offences, Offences());
}

TEST(CrashTick, RollingOverOnUnevenGroundOffendsNothing) {
    GuardedRun run(
        {.setup = {.scenario = "rollover",
                   .overrides = {"ground.hills.field.length=500 m", "ground.hills.field.width=500 m",
                                 "ground.hills.field.height=0.3 m", "ground.hills.field.wavelength=15 m"}}});
    run.tick(6000);
    EXPECT_GT(std::abs(signal_of(run, "body.roll")), 1);
    EXPECT_EQ(run.offences, Offences());
}

TEST(CrashTick, ASnapshotAmongFlyingConesAllocatesNothingAndRunsOnToTheSameBits) {
    GuardedRun run({.setup = {.scenario = "cones"}});
    Simulation copy = run.simulation;
    run.tick(3500);
    ASSERT_GT(signal_of(run, "object.stray_1.speed"), 1);
    guard(run.offences, [&] {
        copy = run.simulation;
        for (int i = 0; i < 2000; ++i) {
            copy.step();
            run.simulation.step();
        }
    });
    EXPECT_TRUE(std::ranges::equal(copy.signals(), run.simulation.signals()));
    EXPECT_EQ(run.offences, Offences());
}

} // namespace
} // namespace driveloop
