#include "rt_core/motion/platform.h"

#include <gtest/gtest.h>

#include <complex>
#include <random>

namespace driveloop {
namespace {

constexpr double step = 0.001;
constexpr Vec3 one_g{0, 0, standard_gravity};

TEST(Washout, HeaveHasTheThirdOrderResponse) {
    const WashoutSettings settings;
    const Washout washout(settings, step);
    for (const double omega : {0.5, 3.0, 12.0}) {
        WashoutState state = washout.initial_state(one_g);
        double amplitude = 0;
        for (int i = 0; i < 60000; ++i) {
            const double heave = washout.update(state, one_g + Vec3{0, 0, std::sin(omega * i * step)}, {})[2];
            amplitude = i > 45000 ? std::max(amplitude, heave) : 0;
        }
        const std::complex s(0.0, omega);
        EXPECT_NEAR(amplitude / std::abs(settings.force_gain * s / ((s + 4.0) * (s + 4.0) * (s + 0.4))), 1,
                    0.01);
    }
}

TEST(Washout, ALastingForceBecomesSlowTiltAndThePlatformReturnsToCentre) {
    const WashoutSettings settings;
    const Washout washout(settings, step);
    WashoutState state = washout.initial_state(one_g);
    Pose pose{};
    for (int i = 0; i < 60000; ++i) {
        const Pose next = washout.update(state, one_g + Vec3{2, 3, 0}, {0, 0, 0.2});
        ASSERT_LE(std::abs(next[3] - pose[3]), 3 * degree * step * (1 + 1e-9));
        if (i == 300) {
            EXPECT_GT(std::min({next[0], next[1], next[5]}), 0) << "each onset is the way of the vehicle's";
        }
        pose = next;
    }
    EXPECT_NEAR(standard_gravity * pose[3], settings.force_gain * 3, 1e-6);
    EXPECT_NEAR(standard_gravity * pose[4], -settings.force_gain * 2, 1e-6);
    EXPECT_NEAR(std::abs(pose[0]) + std::abs(pose[1]) + std::abs(pose[2]) + std::abs(pose[5]), 0, 1e-4);
}

TEST(Platform, KeepsEveryAxisWithinItsTravelSpeedAndAcceleration) {
    PlatformSettings settings;
    settings.washout.force_gain = settings.washout.rate_gain = 2;
    SignalTable table;
    const Platform platform(settings, step, table);
    PlatformState state = platform.initial_state(one_g);
    std::mt19937 random(7); // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is meant to repeat
    std::normal_distribution<double> wild(0, 30);
    Vec3 force;
    Vec3 turning;
    Pose speeds{};
    Pose reached{};
    for (int i = 0; i < 300000; ++i) {
        if (random() % 700 == 0) {
            force = {wild(random), wild(random), wild(random)};
            turning = {wild(random), wild(random), wild(random)};
        }
        const PlatformState before = state;
        platform.update(state, force, turning, 1);
        for (std::size_t a = 0; a < 6; ++a) {
            const AxisLimits& limits = settings.limits[a];
            const double position = state.axes[a].position;
            const double speed = (position - before.axes[a].position) / step;
            ASSERT_TRUE(position >= limits.low && position <= limits.high);
            ASSERT_LE(std::abs(speed), limits.speed * (1 + 1e-9));
            ASSERT_LE(std::abs(speed - speeds[a]) / step, limits.acceleration * (1 + 1e-6));
            speeds[a] = speed;
            reached[a] = std::max(reached[a], position / limits.high);
        }
    }
    EXPECT_GT(*std::ranges::min_element(reached), 0.99) << "the limits were put to the test";
}

} // namespace
} // namespace driveloop
