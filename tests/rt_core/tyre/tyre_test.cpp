#include "rt_core/tyre/tyre.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

constexpr double load = 4000;
constexpr double step = 0.0001;

TyreSettings test_tyre() {
    return {.radius = 0.3,
            .width = 0.2,
            .stiffness = {200e3, 120e3, 200e3},
            .damping = {800, 480, 0},
            .tread =
                TmeasySettings{.nominal_load = load,
                               .longitudinal = {{20, 18}, {1.0, 0.9}, {0.12, 0.12}, {0.7, 0.6}, {0.6, 0.6}},
                               .lateral = {{15, 11}, {0.95, 0.8}, {0.16, 0.2}, {0.8, 0.7}, {0.8, 0.8}},
                               .trail = 0.03}};
}

TyreState after(double seconds, const RimMotion& motion, TyreState state = {}) {
    const Tyre tyre(test_tyre());
    for (long i = 0; i < std::lround(seconds / step); ++i) {
        tyre.advance(state, motion, tyre.respond(state, motion, step), {}, step);
    }
    return state;
}

Vec3 steady_force(double slip_x, double slip_y, double wheel_load = load, double friction = 1) {
    return after(1, {wheel_load, friction, {20 * slip_x, 20 * slip_y}, 20}).force;
}

TEST(Tyre, PassesThroughItsCharacteristicPoints) {
    EXPECT_NEAR(steady_force(1e-5, 0).x, 20 * load * 1e-5, 1e-3);
    EXPECT_NEAR(steady_force(0.12, 0).x, load, 0.1);
    EXPECT_NEAR(steady_force(-3, 0).x, -0.7 * load, 0.1);
    EXPECT_NEAR(steady_force(0, 0.16).y, 0.95 * load, 0.1);
    EXPECT_NEAR(steady_force(0, 0.2, 2 * load).y, 0.8 * 2 * load, 0.1);
    EXPECT_NEAR(steady_force(0.3 * 0.12, 0, load, 0.3).x, 0.3 * load, 0.1);
}

TEST(Tyre, CombinedSlipStaysInsideTheFrictionCircleAndCostsSideForce) {
    for (const double slip_x : {-1.0, -0.1, 0.02, 0.3}) {
        for (const double slip_y : {0.01, 0.1, 0.5}) {
            const Vec3 force = steady_force(slip_x, slip_y);
            EXPECT_LE(std::hypot(force.x, force.y), load * (1 + 1e-9));
            EXPECT_GT(force.x * slip_x, 0);
            EXPECT_LT(force.y, steady_force(0, slip_y).y);
        }
    }
}

TEST(Tyre, SideForceBuildsOverTheRelaxationLength) {
    const double cornering = 15 * load;
    for (const double speed : {2.0, 10.0}) {
        // The relaxation length is the cornering stiffness over the carcass's. The damper adds a time of its
        // own.
        const double lag = cornering / 120e3 / speed + 480 / 120e3;
        const double at_once = 480 / (480 + cornering / speed);
        const double force = after(lag, {load, 1, {0, 1e-5 * speed}, speed}).force.y;
        EXPECT_NEAR(force / (cornering * 1e-5), 1 - (1 - at_once) * std::exp(-1), 0.002);
    }
}

TEST(Tyre, IsASpringAtRestUntilItSlides) {
    const TyreState pushed = after(1, {load, 1, {0.01, 0}, 0});
    EXPECT_NEAR(pushed.force.x, (200e3 + 800) * 0.01, 1);
    EXPECT_NEAR(after(10, {load, 1, {}, 0}, pushed).force.x, 200e3 * 0.01, 1);
    EXPECT_NEAR(after(1, {load, 1, {0.1, 0}, 0}).force.x, load, 1);
    EXPECT_NEAR(after(1, {load, 1, {8, 0}, 0}).force.x, 0.7 * load, 1);
}

TEST(Tyre, ResistsSteeringAtRestAndAlignsWhenRolling) {
    const TyreState parked = after(1, {load, 1, {}, 0, 0.3});
    EXPECT_LT(parked.aligning_torque, -0.03 * load);
    EXPECT_NEAR(after(1, {load, 1, {}, 5}, parked).aligning_torque, 0, 1e-6);
    const TyreState cornering = after(1, {load, 1, {0, 1e-4}, 20});
    EXPECT_NEAR(cornering.aligning_torque / cornering.force.y, -0.03, 1e-5);
}

} // namespace
} // namespace driveloop
