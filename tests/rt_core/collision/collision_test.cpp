#include "rt_core/collision/scene.h"

#include <gtest/gtest.h>

#include <random>

namespace driveloop {
namespace {

using Kind = FrictionModel;

ContactMaterial made_of(Kind model, double friction, double restitution = 0, double compliance = 1e-8) {
    const FrictionAxis axis{friction, friction / 2};
    return {.model = model,
            .axes = {axis, axis},
            .restitution = restitution,
            .compliance = compliance,
            .damping = 1e-3 / compliance};
}

TEST(MergeRules, FrictionFollowsTheTableOfCases) {
    struct Case {
        MergeRule rule;
        Kind first, second, model; // with friction 0.8 and 0.5
        double friction;
    };
    const std::vector<Case> cases{
        {MergeRule::standard, Kind::scaled_box, Kind::scaled_box, Kind::scaled_box, 0.5},
        {MergeRule::standard, Kind::scaled_box_fast, Kind::scaled_box_fast, Kind::scaled_box_fast, 0.5},
        {MergeRule::standard, Kind::scaled_box, Kind::scaled_box_fast, Kind::scaled_box, 0.8},
        {MergeRule::standard, Kind::scaled_box, Kind::neutral, Kind::scaled_box, 0.8},
        {MergeRule::standard, Kind::scaled_box_fast, Kind::neutral, Kind::scaled_box_fast, 0.8},
        {MergeRule::standard, Kind::none, Kind::scaled_box, Kind::none, 0},
        {MergeRule::standard, Kind::none, Kind::neutral, Kind::none, 0},
        {MergeRule::standard, Kind::neutral, Kind::neutral, Kind::none, 0},
        {MergeRule::minimum, Kind::scaled_box, Kind::scaled_box, Kind::scaled_box, 0.5},
        {MergeRule::minimum, Kind::scaled_box, Kind::scaled_box_fast, Kind::scaled_box, 0.5},
        {MergeRule::minimum, Kind::scaled_box, Kind::neutral, Kind::scaled_box, 0.8},
        {MergeRule::minimum, Kind::none, Kind::scaled_box, Kind::none, 0},
        {MergeRule::product, Kind::scaled_box, Kind::scaled_box, Kind::scaled_box, 0.4},
        {MergeRule::product, Kind::scaled_box, Kind::scaled_box_fast, Kind::scaled_box, 0.4},
        {MergeRule::product, Kind::scaled_box, Kind::neutral, Kind::scaled_box, 0.8},
        {MergeRule::product, Kind::none, Kind::scaled_box, Kind::none, 0}};
    for (const Case& each : cases) {
        SCOPED_TRACE(&each - cases.data());
        const ContactMaterial a = made_of(each.first, 0.8);
        const ContactMaterial b = made_of(each.second, 0.5);
        for (const MergedMaterial& merged : {merge(a, b, each.rule), merge(b, a, each.rule)}) {
            EXPECT_EQ(merged.model, each.model);
            EXPECT_DOUBLE_EQ(merged.axes[0].static_friction, each.friction);
            EXPECT_DOUBLE_EQ(merged.axes[1].kinetic_friction, each.friction / (each.friction == 0.4 ? 4 : 2));
        }
    }
}

TEST(MergeRules, RestitutionAndTheRestFollowTheTableOfCases) {
    struct Case {
        MergeRule rule;
        double of_soft, of_hard, restitution, compliance, damping;
        std::size_t cap; // of 4 and 12
    };
    const std::vector<Case> cases{{MergeRule::standard, 0.2, 0.7, 0.2, 1e-5, 100, 4},
                                  {MergeRule::standard, 0.7, 0.2, 0.7, 1e-5, 100, 4},
                                  {MergeRule::minimum, 0.2, 0.7, 0.7, 1e-5, 100, 4},
                                  {MergeRule::minimum, 0.7, 0.2, 0.7, 1e-5, 100, 4},
                                  {MergeRule::product, 0.2, 0.3, 0.5, 5.5e-6, 550, 8},
                                  {MergeRule::product, 0.6, 0.7, 1, 5.5e-6, 550, 8}};
    for (const Case& each : cases) {
        SCOPED_TRACE(&each - cases.data());
        ContactMaterial soft = made_of(Kind::scaled_box, 1, each.of_soft, 1e-5);
        ContactMaterial hard = made_of(Kind::scaled_box, 1, each.of_hard, 1e-6);
        soft.adhesion = 30;
        hard.skin = 0.004;
        for (const MergedMaterial& merged : {merge(soft, hard, each.rule), merge(hard, soft, each.rule)}) {
            EXPECT_DOUBLE_EQ(merged.restitution, each.restitution);
            EXPECT_DOUBLE_EQ(merged.compliance, each.compliance);
            EXPECT_DOUBLE_EQ(merged.damping, each.damping);
            EXPECT_EQ(merged.adhesion, 30);
            EXPECT_EQ(merged.skin, 0.004);
        }
        EXPECT_EQ(merge_caps(4, 12, each.rule), each.cap);
    }
}

class Dice {
public:
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_()) / 0x1p32;
    }
    Vec3 vector(double size) { return {between(-size, size), between(-size, size), between(-size, size)}; }
    Vec3 box() { return {between(1, 5), between(1, 3), between(1, 3)}; }
    Quaternion orientation() { return from_angles(vector(math::pi)); }

private:
    std::mt19937 engine_{5}; // NOLINT(cert-msc51-cpp)
};

/// The separating-axis theorem, on the 15 axes of two boxes.
double gap_by_axes(const PlacedShape& a, const PlacedShape& b) {
    std::vector<Vec3> axes{a.axes.x, a.axes.y, a.axes.z, b.axes.x, b.axes.y, b.axes.z};
    for (std::size_t i = 0; i < 9; ++i) {
        axes.push_back(normalised(cross(axes[i / 3], axes[3 + i % 3])));
    }
    double gap = -unlimited;
    for (const Vec3& axis : axes) {
        gap = std::max({gap, gap_along(a, b, axis), gap_along(a, b, -axis)});
    }
    return gap;
}

TEST(Separation, OfBoxesAgreesWithTheSeparatingAxes) {
    Dice dice;
    int shallow = 0;
    for (int i = 0; i < 5000; ++i) {
        const BodyShape one{.polyhedron = make_box(dice.box())};
        const BodyShape other{.polyhedron = make_box(dice.box())};
        const PlacedShape a{&one, dice.vector(3), to_matrix(dice.orientation())};
        const PlacedShape b{&other, {}, to_matrix(dice.orientation())};
        const Separation found = separation_of(a, b);
        const double expected = gap_by_axes(a, b);
        ASSERT_NEAR(found.gap, gap_along(a, b, found.normal), 1e-6) << i;
        ASSERT_EQ(found.gap > 0, expected > 0) << i;
        if (expected < 0 && expected > -0.02) {
            ++shallow;
            ASSERT_NEAR(found.gap, expected, 1e-6) << i;
        }
    }
    EXPECT_GT(shallow, 20);
}

TEST(Shapes, HaveTheInertiaOfTheirSolids) {
    const MassProperties box = mass_of_solids({{.centre = {1, 2, 3}, .polyhedron = make_box({1, 2, 3})}}, 12);
    EXPECT_NEAR(norm(box.centre - Vec3{1, 2, 3}), 0, 1e-12);
    EXPECT_NEAR(norm(box.inertia * Vec3{1, 1, 1} - Vec3{13, 10, 5}), 0, 1e-10);
    const MassProperties drum =
        mass_of_solids({{.kind = ShapeKind::cylinder, .radius = 2, .half_length = 3}}, 1);
    EXPECT_NEAR(norm(drum.inertia * Vec3{1, 1, 1} - Vec3{4, 4, 2}), 0, 1e-12);
}

struct Totals {
    Vec3 momentum;
    Vec3 angular_momentum; ///< about the origin
    double energy = 0;
};

Totals totals_of(const Scene& scene, const SceneState& state) {
    Totals sum;
    for (std::size_t i = 0; i < state.bodies.size(); ++i) {
        const BodyState& body = state.bodies[i];
        const MassProperties& mass = scene.bodies()[i].mass;
        const Vec3 linear = mass.mass * linear_part(body.next);
        const Vec3 spin =
            body.rotation * (mass.inertia * transposed_times(body.rotation, angular_part(body.next)));
        sum.momentum += linear;
        sum.angular_momentum += spin + cross(body.position, linear);
        sum.energy += dot(stacked(linear, spin), body.next) / 2;
    }
    return sum;
}

BodySettings flying_box(Dice& dice, double side) {
    BodySettings body{
        .kind = BodyKind::loose,
        .shapes = {{.polyhedron = make_box(dice.box())}},
        .position = Vec3{3.5 * side, 0, 100} + dice.vector(0.5) + Vec3{0, dice.between(-1, 1), 0},
        .orientation = dice.orientation(),
        .speeds = stacked(Vec3{-side * dice.between(10, 30), 0, 0} + dice.vector(1), dice.vector(2))};
    body.mass = mass_of_solids(body.shapes, dice.between(1, 40) * dice.between(100, 1000));
    return body;
}

TEST(Impacts, KeepMomentumAndNeverAddEnergy) {
    const Ground ground{GroundSettings()};
    Dice dice;
    std::array<int, 2> kinds{};
    for (int i = 0; i < 2000; ++i) {
        ContactSettings settings;
        settings.impact.usual = {i % 10 == 0 ? 1 : dice.between(0, 1), dice.between(0, 2)};
        const Scene scene({flying_box(dice, -1), flying_box(dice, 1)}, {}, settings, 0.002);
        SceneState state = scene.initial_state();
        for (int tick = 0; tick < 200 && state.impacts.empty(); ++tick) {
            scene.find_contacts(state, ground);
            const Totals before = totals_of(scene, state);
            scene.solve(state);
            for (const ImpactRecord& impact : state.new_impacts) {
                const Totals after = totals_of(scene, state);
                const double size = norm(impact.result.impulse);
                ASSERT_LE(norm(after.momentum - before.momentum), 1e-9 * size) << i;
                ASSERT_LE(norm(after.angular_momentum - before.angular_momentum), 1e-9 * size) << i;
                ASSERT_LE(after.energy, before.energy * (1 + 1e-12)) << i;
                ASSERT_NEAR(impact.result.deformation_energy, before.energy - after.energy,
                            1e-9 * before.energy)
                    << i;
                const double pressing = dot(impact.result.impulse, impact.at.normal);
                ASSERT_LE(norm(square_to(impact.result.impulse, impact.at.normal)),
                          impact.at.friction * pressing + 1e-9 * size)
                    << i;
                ++kinds.at(impact.result.slides ? 1 : 0);
            }
            scene.advance(state);
        }
    }
    EXPECT_GT(kinds[0], 300);
    EXPECT_GT(kinds[1], 300);
}

} // namespace
} // namespace driveloop
