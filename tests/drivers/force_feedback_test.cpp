#include "drivers/cockpit/force_feedback.h"

#include "tests/drivers/virtual_cockpit.h"

#include <gtest/gtest.h>

#include <cmath>

namespace driveloop {
namespace {

/// Force feedback in simulated time, fed at 1024 Hz so that every time is exact.
struct ForceBench {
    static constexpr double step = 1.0 / 1024;

    explicit ForceBench(const ForceSettings& settings = {.gain = 0.5, .update_rate = 256},
                        const MotorSettings& rating = {.peak_torque = 10})
        : force(settings, rating) {}

    void run(double duration, std::optional<double> torque, double rim_rate = 0) {
        for (int tick = 0; tick * step < duration; ++tick) {
            if (!stalled) {
                force.demand(time, torque ? std::optional(RoadFeel{*torque, speed}) : std::nullopt);
            }
            angle += rim_rate * step;
            force.update(time, angle, *motor);
            time += step;
        }
    }

    MotorLog log;
    std::unique_ptr<Motor> motor = log.opener()(0);
    ForceFeedback force;
    double time = 0;
    double angle = 0;
    double speed = 0;
    bool stalled = false;
};

TEST(ForceFeedback, RampsInToTheAssistedTorque) {
    ForceBench bench;
    bench.run(0.5, 6);
    EXPECT_NEAR(bench.log.level, 0.15, 0.002);
    bench.run(0.6, 6);
    EXPECT_DOUBLE_EQ(bench.log.level, 0.3);
}

TEST(ForceFeedback, IsClampedByTheRigAndByTheMotorAndFollowsItsSign) {
    ForceBench strong;
    strong.run(2, -500);
    EXPECT_DOUBLE_EQ(strong.log.level, -0.5);
    ForceBench weak({}, {.peak_torque = 2, .positive_is_left = false});
    weak.run(2, -500);
    EXPECT_DOUBLE_EQ(weak.log.level, 1);
}

TEST(ForceFeedback, NeverChangesFasterThanTheSlewLimit) {
    ForceBench bench({.gain = 0.5, .max_slew = 64, .update_rate = 256});
    bench.run(2, 10);
    bench.run(0.125, -10);
    EXPECT_NEAR(bench.force.torque(), 5 - 64 * 0.125, 0.26);
    const std::vector<double> levels = bench.log.levels();
    for (std::size_t call = 1; call < levels.size(); ++call) {
        ASSERT_LE(std::abs(levels[call] - levels[call - 1]) * 10, 64.0 / 256 + 1e-12);
    }
}

TEST(ForceFeedback, DampsTheRimEvenWhenTheRoadSaturatesIt) {
    ForceBench bench({.damping = 0.5, .friction = 0});
    bench.run(2, 0, 3);
    EXPECT_NEAR(bench.force.torque(), -1.5, 1e-9);
    bench.run(1, 500, 3);
    EXPECT_NEAR(bench.force.torque(), 5 - 1.5, 1e-9);
}

TEST(ForceFeedback, DampingRisesWithTheVehiclesSpeed) {
    ForceBench bench({.damping = 0.2, .damping_at_speed = 1, .damping_speed = 20, .friction = 0});
    for (const auto& [speed, damping] : {std::pair{0, 0.2}, {10, 0.6}, {50, 1.0}}) {
        bench.speed = speed;
        bench.run(2, 0, -1);
        EXPECT_NEAR(bench.force.torque(), damping, 1e-9);
    }
}

TEST(ForceFeedback, FadesOnAFaultOrANonFiniteTorque) {
    for (const std::optional<double> demand : {std::optional<double>(), std::optional(std::nan(""))}) {
        ForceBench bench;
        bench.run(2, 8);
        bench.run(0.15, demand);
        EXPECT_NEAR(bench.force.torque(), 2, 0.11);
        bench.run(0.16, demand, 3);
        EXPECT_EQ(bench.log.level, 0);
    }
}

TEST(ForceFeedback, FadesOnceTheLoopHasBeenSilentForTheStallTime) {
    ForceBench bench;
    bench.run(2, 8);
    bench.stalled = true;
    bench.run(0.09, 8);
    EXPECT_EQ(bench.force.torque(), 4);
    bench.run(0.32, 8);
    EXPECT_EQ(bench.log.level, 0);
}

TEST(ForceFeedback, ASteadyForceIsOnlyRestartedBeforeItLapses) {
    ForceBench bench;
    bench.run(2, 8);
    const int calls = bench.log.calls;
    const int restarts = bench.log.restarts;
    bench.run(10, 8);
    EXPECT_EQ(bench.log.calls - calls, bench.log.restarts - restarts);
    EXPECT_GE(bench.log.restarts - restarts, 2 * 10 / Motor::play_time);
    EXPECT_LE(bench.log.restarts - restarts, 3 * 10 / Motor::play_time);
}

} // namespace
} // namespace driveloop
