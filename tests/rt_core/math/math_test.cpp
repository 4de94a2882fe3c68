#include "rt_core/math/curve.h"
#include "rt_core/math/rotation.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

TEST(Elementary, AgreesWithTheCLibrary) {
    for (int i = -4000; i <= 4000; ++i) {
        const double x = 0.00731 * i;
        EXPECT_NEAR(math::sin_cos(x).sin, std::sin(x), 1e-15);
        EXPECT_NEAR(math::sin_cos(x).cos, std::cos(x), 1e-15);
        EXPECT_NEAR(math::atan2(3 * std::sin(x), 3 * std::cos(x)), std::atan2(std::sin(x), std::cos(x)),
                    1e-15);
        EXPECT_NEAR(math::exp(x) / std::exp(x), 1, 1e-15);
        EXPECT_NEAR(math::log(std::exp(x)), x, 1e-14);
    }
    EXPECT_EQ(math::atan2(0, 0), 0);
    EXPECT_TRUE(std::isnan(math::sin_cos(std::nan("")).sin));
}

TEST(Rotation, AnglesFollowIsoSigns) {
    const Vec3 angles{0.3, -0.7, 2.5};
    const Vec3 back = to_angles(to_matrix(from_angles(angles)));
    EXPECT_NEAR(norm(back - angles), 0, 1e-14);
    EXPECT_LT(to_matrix(from_angles({0, 0.1, 0})).x.z, 0) << "positive pitch lowers the nose";
    EXPECT_GT(to_matrix(from_angles({0.1, 0, 0})).y.z, 0) << "positive roll raises the left";
    EXPECT_NEAR(to_angles(to_matrix(turned({}, {0, 0, 0.02}))).z, 0.02, 1e-14);
}

TEST(Curve, InterpolatesUnevenPointsAndHoldsItsEnds) {
    const Curve curve({0, 0.001, 0.002, 10, 1000}, {5, 6, 8, 8, -2});
    EXPECT_DOUBLE_EQ(curve(-1), 5);
    EXPECT_DOUBLE_EQ(curve(0.0015), 7);
    EXPECT_DOUBLE_EQ(curve(505), 3);
    EXPECT_DOUBLE_EQ(curve(1e9), -2);
    EXPECT_DOUBLE_EQ(curve(std::nan("")), 5);
    EXPECT_DOUBLE_EQ(Map({0, 2}, {0, 1}, {0, 1, 4, 9})(1, 0.5), 3.5);
}

} // namespace
} // namespace driveloop
