#include "rt_core/motion/perception.h"
#include "tests/rt_core/motion/rigs.h"
#include "tests/support/drive.h"

#include <gtest/gtest.h>

#include <complex>

namespace driveloop {
namespace {

constexpr double step = 0.001;

TEST(Washout, HeaveHasTheThirdOrderResponse) {
    const Washout washout({}, {0, 0, 1.2}, step);
    for (const double omega : {0.5, 3.0, 12.0}) {
        WashoutState state;
        double amplitude = 0;
        for (int i = 0; i < 60000; ++i) {
            const double heave = washout.update(state, {0, 0, std::sin(omega * i * step), 0, 0, 0})[2];
            amplitude = i > 45000 ? std::max(amplitude, heave) : 0;
        }
        const std::complex s(0.0, omega);
        EXPECT_NEAR(amplitude / std::abs(s / ((s + 4.0) * (s + 4.0) * (s + 0.4))), 1, 0.01);
    }
}

TEST(Washout, ALastingForceBecomesSlowTiltAndThePlatformReturnsToCentre) {
    const Washout washout({}, {0, 0, 1.2}, step);
    WashoutState state;
    Pose pose{};
    for (int i = 0; i < 60000; ++i) {
        const Pose next = washout.update(state, {0.8, 1.2, 0, 0, 0, 0.1});
        ASSERT_LE(std::abs(next[3] - pose[3]), 3 * degree * step * (1 + 1e-9));
        if (i == 300) {
            EXPECT_GT(std::min({next[0], next[1], next[5]}), 0) << "each onset is the way of the vehicle's";
        }
        pose = next;
    }
    EXPECT_NEAR(standard_gravity * pose[3], 1.2, 1e-6);
    EXPECT_NEAR(standard_gravity * pose[4], -0.8, 1e-6);
    EXPECT_NEAR(std::abs(pose[0]) + std::abs(pose[1]) + std::abs(pose[2]) + std::abs(pose[5]), 0, 1e-4);
}

} // namespace
} // namespace driveloop
