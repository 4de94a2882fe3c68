#include "rt_core/motion/workspace.h"
#include "tests/rt_core/motion/rigs.h"
#include "tests/support/bad_input.h"

namespace driveloop {
namespace {

double distance(const Pose& a, const Pose& b) {
    const Pose gap = moved(a, -1, b);
    return std::sqrt(dot(gap, gap));
}

TEST(Geometry, TheHexapodsLegsHaveThePublishedLengths) {
    for (const GeometrySettings& settings : {reference_hexapod(), motion_of("mb_e_6dof").geometry}) {
        const Geometry hexapod(settings);
        EXPECT_THAT(hexapod.legs_at(settings.settled), testing::Each(testing::DoubleNear(0.7187, 5e-5)));
        EXPECT_THAT(hexapod.legs_at({}), testing::Each(testing::DoubleNear(0.8803, 5e-5)));
        EXPECT_FALSE(hexapod.within_travel({0, 0.25, 0, 0, 0, 0})) << "a leg ends before the axis does";
        EXPECT_FALSE(find_flaw(hexapod));
    }
}

TEST(Geometry, TheShippedHexapodIsTheOneUsedWithoutARig) {
    const Geometry shipped(motion_of("mb_e_6dof").geometry);
    const Geometry reference(reference_hexapod());
    const Pose pose{0.05, -0.04, 0.03, 0.1, -0.08, 0.12};
    EXPECT_LT(distance(shipped.legs_at(pose), reference.legs_at(pose)), 3e-6);
    for (std::size_t a = 0; a < pose.size(); ++a) {
        using Four = std::array<double, 4>;
        EXPECT_THAT(std::bit_cast<Four>(shipped.settings().axes[a]),
                    testing::Pointwise(testing::DoubleNear(1e-12),
                                       std::bit_cast<Four>(reference.settings().axes[a])));
    }
}

TEST(Geometry, ACranksRodKeepsItsLength) {
    const Geometry seat(motion_of("seat_2dof").geometry);
    const double pitch = 0.08;
    const double angle = seat.legs_at({0, 0, 0, 0, pitch, 0})[0];
    // In the side view, from the rig's drawing.
    const double top_x = -0.4 * std::cos(pitch) + 0.4 * std::sin(pitch);
    const double top_z = 0.2 + 0.4 * std::sin(pitch) + 0.4 * std::cos(pitch);
    EXPECT_NEAR(std::hypot(top_x + 0.47 - 0.07 * std::cos(angle), top_z - 0.1 - 0.07 * std::sin(angle)), 0.5,
                1e-12);
    EXPECT_GT(angle, 0) << "nose down lifts the back";
}

void expect_round_trips(const GeometrySettings& settings) {
    const Geometry geometry(settings);
    std::vector<Pose> poses = edge_of_travel(geometry, 300);
    poses.push_back(settings.settled);
    Dice dice(1);
    for (const Pose& edge : poses) {
        for (const Pose& pose : {edge, scaled(dice.between(0, 1), edge)}) {
            const Legs legs = geometry.from_shares(geometry.to_shares(geometry.legs_at(pose)));
            ASSERT_LT(distance(geometry.pose_of(legs).value_or(Pose{9}), pose), 1e-9);
        }
    }
}

TEST(Geometry, ForwardKinematicsUndoesInverse) {
    for (const char* rig : shipped_platforms) {
        SCOPED_TRACE(rig);
        expect_round_trips(motion_of(rig).geometry);
    }
    EXPECT_FALSE(Geometry(reference_hexapod()).pose_of({5, 0.1, 0.9, 0.9, 0.9, 0.9}));
}

TEST(Geometry, ThreeCranksCanLiftRollAndPitch) {
    const GeometrySettings seat =
        motion_of("seat_2dof",
                  {R"(geometry.axes=["heave", "roll", "pitch"])", "geometry.leg.3.base=[0.47, 0, 0.1]",
                   "geometry.leg.3.top=[0.4, 0, 0.4]", "geometry.leg.3.shaft=[0, 1, 0]",
                   "geometry.leg.3.arm=[-0.07, 0, 0]", "geometry.leg.3.rod=0.5"})
            .geometry;
    expect_round_trips(seat);
    const double end = 50 * degree;
    const double lift =
        0.07 * std::sin(end) + std::sqrt(square(0.5) - square(0.07 * (1 - std::cos(end)))) - 0.5;
    EXPECT_NEAR(seat.axes[pose_axis::heave].high, lift, 1e-5);
}

TEST(Geometry, SlopesAreTheDerivativesOfTheLegs) {
    for (const char* rig : shipped_platforms) {
        const Geometry geometry(motion_of(rig).geometry);
        const Pose pose = scaled(0.8, edge_of_travel(geometry, 1).back());
        for (std::size_t a = 0; a < pose.size(); ++a) {
            Pose nudge{};
            nudge[a] = 1e-6;
            const Legs change =
                moved(geometry.legs_at(moved(pose, 1, nudge)), -1, geometry.legs_at(moved(pose, -1, nudge)));
            for (std::size_t i = 0; i < most_legs; ++i) {
                EXPECT_NEAR(geometry.slopes_at(pose)[i][a], change[i] / 2e-6, 1e-6) << rig;
            }
        }
    }
}

TEST(Geometry, AMechanismThatCannotWorkIsRefusedByItsLeg) {
    const auto refusal = [](const char* rig, const std::vector<std::string>& changes) {
        return refusal_of([&] { motion_of(rig, changes); });
    };
    EXPECT_THAT(refusal("mb_e_6dof", {"geometry.leg.4.base=[0.9, -1.2, 0]"}),
                says("leg 4 cannot reach neutral"));
    EXPECT_THAT(refusal("seat_2dof", {"geometry.leg.2.rod=0.8"}), says("leg 2's arm and rod cannot reach"));
    EXPECT_THAT(refusal("seat_2dof", {R"(geometry.leg.2.travel=["-50 deg", "120 deg"])",
                                      R"(geometry.leg.2.stroke=["-50 deg", "120 deg"])"}),
                says("leg 2 is singular", "in line with its rod"));
    EXPECT_THAT(refusal("mb_e_6dof", {"geometry.leg.2.base=[-0.7874, -0.1016, 0]",
                                      "geometry.leg.2.top=[-0.3737, -0.4441, 0]"}),
                testing::ContainsRegex("leg [12] is singular at neutral"));
    // A hexapod of this kind collapses at 90° of yaw, and is weak well before it.
    EXPECT_THAT(
        refusal("mb_e_6dof", {R"(geometry.actuator.travel=["0.3 m", "2 m"])",
                              R"(geometry.actuator.stroke=["0.3 m", "2 m"])",
                              R"(yaw.travel=["-80 deg", "80 deg"])", R"(roll.travel=["-80 deg", "80 deg"])"}),
        testing::ContainsRegex("leg [1-6] is singular at .*deg"));
    EXPECT_THAT(refusal("seat_4post", {R"(geometry.axes=["heave", "yaw"])"}), says("is singular at neutral"));
    EXPECT_THAT(refusal("seat_4post", {"geometry.settled.heave=-0.1"}), says("leg 1 would be at 0.3250 m"));
    EXPECT_THAT(refusal("seat_2dof", {R"(geometry.axes=["heave", "roll", "pitch"])"}),
                says("2 legs cannot drive 3 axes"));
    EXPECT_THAT(refusal("seat_2dof", {"surge.travel=[-0.1, 0.1]"}), says("does not move in surge"));
}

} // namespace
} // namespace driveloop
