#include "tests/tick_guard/guarded_run.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

TEST(LessonTick, GoalsDeductionsAndTheVerdictOffendNothing) {
    for (const char* lesson : {"lessons/roundabout", "lessons/emergency_stop", "lessons/soft_ground"}) {
        GuardedRun run({.setup = {.scenario = lesson, .overrides = {"lesson.drive=bad"}}, .step = "0.004"});
        run.tick(8000);
        EXPECT_EQ(run.input("lesson.state"), 2) << lesson;
        EXPECT_LT(run.input("lesson.score"), 70) << lesson;
        EXPECT_EQ(run.offences, Offences()) << lesson;
    }
}

} // namespace
} // namespace driveloop
