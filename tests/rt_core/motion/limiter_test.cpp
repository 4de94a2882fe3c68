#include "tests/rt_core/motion/rigs.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

/// A limiter under watch.
struct WatchedLimiter {
    WatchedLimiter(const GeometrySettings& geometry, double step_length, const Pose& start = {})
        : limiter(geometry, step_length), state(limiter.at_rest(start)), watch(geometry, step_length, start),
          step(step_length) {}

    /// Stops at the first limit that is passed.
    template <typename Action>
    bool run(double seconds, Action action) {
        for (int i = 0; i * step < seconds && !testing::Test::HasFatalFailure(); ++i) {
            const bool was_working = !state.on_path;
            action(i * step);
            if (const std::string passed = watch.judge(state.pose, was_working && !state.on_path);
                !passed.empty()) {
                ADD_FAILURE() << passed << " at a step of " << step;
                return false;
            }
        }
        return true;
    }
    bool go_to(const Pose& target, double seconds) {
        return run(seconds, [&](double) { limiter.follow(state, target); });
    }
    bool park(double seconds) {
        return run(seconds, [&](double) { limiter.park(state); });
    }

    Limiter limiter;
    LimiterState state;
    LimitWatch watch;
    double step;
};

TEST(Limiter, PassesWhatIsWithinTheLimitsUnchanged) {
    WatchedLimiter rig(reference_hexapod(), 0.001);
    rig.run(6, [&](double time) {
        const Pose target = scaled(square(std::sin(time)), {0.05, -0.04, 0.03, 0.08, -0.06, 0.1});
        rig.limiter.follow(rig.state, target);
        ASSERT_EQ(rig.state.pose, target);
        ASSERT_FALSE(rig.state.limited);
    });
}

TEST(Limiter, TakesAJumpQuicklyAndWithoutOvershoot) {
    WatchedLimiter rig(reference_hexapod(), 0.001);
    const Pose target{0, 0, 0.1, 0, 0, 0};
    rig.run(0.6, [&](double) { // 0.1 m at 0.3 m/s, and the time to start and stop
        rig.limiter.follow(rig.state, target);
        ASSERT_LE(rig.state.pose[2], 0.1 + 1e-9);
    });
    EXPECT_EQ(rig.state.pose, target);
}

TEST(Limiter, ALegAtItsEndLeavesTheOtherMotionsFree) {
    WatchedLimiter rig(reference_hexapod(), 0.001);
    rig.go_to({0, 0.259, 0, 0, 0, 0}, 3);
    EXPECT_TRUE(rig.state.limited);
    EXPECT_NEAR(std::ranges::max(rig.state.legs), 1.039, 1e-3);
    rig.go_to({0, 0.259, 0, 0, 0, 0.2}, 3);
    EXPECT_GT(rig.state.pose[pose_axis::yaw], 0.1);
    rig.go_to({}, 2);
    EXPECT_TRUE(Limiter::is_at_neutral(rig.state));
}

void torment(WatchedLimiter& rig, double seconds) {
    const GeometrySettings& geometry = rig.limiter.geometry().settings();
    Dice dice(3);
    for (double time = 0; time < seconds;) {
        const double length = dice.pick(std::array{0.02, 0.2, 0.7, 2.0});
        const Pose from = dice.pose(geometry, dice.pick(std::array{0.3, 1.0, 1e3}));
        const Pose swing = dice.pose(geometry, dice.pick(std::array{0.0, 0.01, 1.0}));
        const double frequency = dice.between(1, 60);
        const int what = dice.pick(std::array{0, 0, 0, 0, 0, 0, 1, 2, 3, 4});
        time += length;
        ASSERT_TRUE(rig.run(length, [&](double t) {
            const Pose target = what == 3   ? Pose{std::nan(""), unlimited}
                                : what == 4 ? dice.pose(geometry, 1)
                                            : moved(from, std::sin(frequency * t), swing);
            what == 1   ? rig.limiter.hold(rig.state)
            : what == 2 ? rig.limiter.park(rig.state)
                        : rig.limiter.follow(rig.state, target);
        }));
    }
    rig.park(60);
    EXPECT_TRUE(rig.limiter.is_parked(rig.state));
}

TEST(Limiter, KeepsEveryLimitWhateverItIsAskedAtAnyStep) {
    for (const char* name : shipped_platforms) {
        for (const double step : {0.001, 0.005, 1.0 / 60, 0.1}) {
            SCOPED_TRACE(name);
            WatchedLimiter rig(motion_of(name).geometry, step);
            torment(rig, step < 0.002 ? 100 : 300);
            // The bend of a crank's path holds it a little below its top speed.
            const bool cranks = rig.limiter.geometry().settings().legs[0].crank.has_value();
            EXPECT_TRUE(step > 0.02 || (rig.watch.met_travel && (cranks || rig.watch.met_speed))) << step;
        }
    }
}

TEST(Limiter, KeepsLimitsThatAreFarApart) {
    for (const auto& changes : std::vector<std::vector<std::string>>{
             {"geometry.actuator.acceleration=0.3"},
             {"geometry.actuator.speed=5", "surge.speed=10", "roll.acceleration=0.2"},
             {"geometry.actuator.speed=0.03", "yaw.travel=[0, 0]", "heave.travel=[0, 0.1]"}}) {
        SCOPED_TRACE(changes.front());
        WatchedLimiter rig(motion_of("mb_e_6dof", changes).geometry, 0.004);
        torment(rig, 150);
    }
}

TEST(Limiter, BelowTheWorkingTravelOnlyThePathIsAllowed) {
    const GeometrySettings hexapod = reference_hexapod();
    WatchedLimiter rig(hexapod, 0.001, hexapod.settled);
    const Pose target{0.1, 0, 0, 0.1, 0, 0};
    bool has_risen = false;
    rig.run(8, [&](double) {
        rig.limiter.follow(rig.state, target);
        has_risen = has_risen || Limiter::is_at_neutral(rig.state);
        ASSERT_TRUE(has_risen || (rig.state.pose == Pose{0, 0, rig.state.pose[2], 0, 0, 0}));
    });
    EXPECT_EQ(rig.state.pose, target);
    rig.run(8, [&](double) {
        rig.limiter.park(rig.state);
        ASSERT_TRUE(rig.limiter.geometry().within_travel(rig.state.pose) ||
                    (rig.state.pose == Pose{0, 0, rig.state.pose[2], 0, 0, 0}));
        ASSERT_GE(rig.state.pose[2], -0.22);
    });
    EXPECT_TRUE(rig.limiter.is_parked(rig.state));
}

TEST(Limiter, StartsWithoutAJumpFromWhereverTheBaseIsFound) {
    for (const Pose& found : {Pose{0.001, 0, -0.221, 0.002, 0, 0}, Pose{0, 0.26, 0.02, 0, 0, 0},
                              Pose{0.05, 0, -0.19, 0, 0.1, 0}, Pose{0.05, 0.05, 0.05, 0.05, 0, 0}}) {
        WatchedLimiter rising(reference_hexapod(), 0.004, found);
        rising.run(0.1, [&](double) { rising.limiter.hold(rising.state); });
        EXPECT_EQ(rising.state.pose, found);
        rising.go_to({}, 10);
        EXPECT_TRUE(Limiter::is_at_neutral(rising.state));
        WatchedLimiter parking(reference_hexapod(), 0.004, found);
        parking.park(10);
        EXPECT_TRUE(parking.limiter.is_parked(parking.state));
    }
}

} // namespace
} // namespace driveloop
