#include "tests/tick_guard/guarded_run.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

TEST(CueingTick, PredictiveCueingVibrationAndTrimsOffendNothing) {
    for (const char* rig : {"mb_e_6dof", "seat_2dof"}) {
        GuardedRun run(
            {.setup = {.scenario = "rollover", .rig = rig, .overrides = {"rig.platform.cueing=predictive"}}});
        run.input("cueing.trim.gain") = 1;
        run.tick(4000);
        EXPECT_EQ(run.offences, Offences()) << rig;
    }
}

} // namespace
} // namespace driveloop
