#include "config/reader/vehicle/parts.h"
#include "config/reader/vehicle/tyre_reader.h"
#include "io/text/strings.h"
#include "tests/support/bad_input.h"
#include "tests/support/tyres.h"

namespace driveloop {
namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

TirFile sample(const Edits& edits = {}) {
    std::string text = read_text_file(sample_tir, tir_size_limit).text;
    for (const auto& [from, to] : edits) {
        EXPECT_NE(text.find(from), std::string::npos) << from;
        text = replaced(text, from, to);
    }
    return read_tir({"my.tir", text});
}

TyreForces forces(const TirFile& tir, const TyrePoint& point) {
    return magic_steady_state(tir.coefficients, point);
}

void expect_same(const TyreForces& a, const TyreForces& b, double tolerance) {
    EXPECT_NEAR(a.fx, b.fx, tolerance);
    EXPECT_NEAR(a.fy, b.fy, tolerance);
    EXPECT_NEAR(a.mx, b.mx, tolerance);
    EXPECT_NEAR(a.my, b.my, tolerance);
    EXPECT_NEAR(a.mz, b.mz, tolerance);
}

double curve(double stiffness, double c, double d, double e, double slip) {
    const double x = stiffness / (c * d) * slip;
    return d * std::sin(c * std::atan(x - e * (x - std::atan(x))));
}

TEST(MagicFormula, GivesTheClosedFormsInPureSlip) {
    const TirFile tir = sample();
    for (const double slip : {-0.4, -0.03, 0.0, 0.1}) {
        EXPECT_NEAR(forces(tir, {4000, slip, 0, 0, 20}).fx, curve(80e3, 1.6, 4400, 0.3, slip + 0.001) + 40,
                    1e-4);
        const TyreForces side = forces(tir, {8000, 0, slip, 0, 20});
        EXPECT_NEAR(side.fy, curve(-80e3, 1.4, 7200, slip < 0 ? -0.55 : -0.45, slip + 0.003) + 160, 1e-4);
        EXPECT_NEAR(side.mx, 0.35 * 8000 * (0.01 + 0.05 * side.fy / 4000), 1e-9);
        EXPECT_NEAR(side.my, -0.35 * 8000 * 0.012, 1e-9);
    }
    EXPECT_NEAR(forces(tir, {4000, 0.1, 0, 0, 20, 300e3}).fx, curve(80e3, 1.6, 4400 * 0.9, 0.3, 0.101) + 40,
                1e-4);
    const double by_camber =
        forces(tir, {4000, 0, -0.003, 1e-5, 20}).fy - forces(tir, {4000, 0, -0.003, 0, 20}).fy;
    EXPECT_NEAR(by_camber / 1e-5, -0.9 * 4000, 0.1);
    expect_same(forces(tir, {4000, 0.1, 0.1, 0, 0}), {.mx = 0.35 * 4000 * 0.01}, 1e-9);
    expect_same(forces(tir, {0, 0.1, 0.1, 0.1, 20}), {}, 0);
}

TEST(MagicFormula, HoldsInputsAtTheirLimitsAndSaysSo) {
    const TyreForces beyond = forces(sample(), {9000, 2, -0.7, 0.3, 20, 400e3});
    const TyreForces at_limits = forces(sample(), {9000, 1.5, -0.5, 0.2, 20, 300e3});
    expect_same(beyond, at_limits, 0);
    EXPECT_EQ(beyond.out_of_range, (std::array{false, true, true, true, true}));
    EXPECT_EQ(at_limits.out_of_range, (std::array<bool, 5>{}));

    const TirFile open = sample({{"KPUMAX = 1.5", "KPUMAX = 0"}, {"ALPMIN = -0.5", "ALPMIN = $ blank"}});
    EXPECT_EQ(open.coefficients.range(TyreInput::kappa).high, 1.5);
    EXPECT_EQ(open.coefficients.range(TyreInput::alpha).low, -unlimited);
}

TEST(MagicFormula, WithoutCombinedSlipDataALockedWheelHardlySteers) {
    const TirFile tir = sample({{"RBX1", "!"}, {"RBY1", "!"}});
    EXPECT_NEAR(forces(tir, {4000, 0, 0.1, 0, 20}).fy, forces(sample(), {4000, 0, 0.1, 0, 20}).fy, 1e-9);
    const TyreForces locked = forces(tir, {4000, -1, 0.1, 0, 20});
    EXPECT_LT(std::abs(locked.fy / locked.fx), 0.15);
}

TEST(TirFile, ReadsTheSameTyreInOtherUnitsAndSpellings) {
    const TirFile other = sample({{"'meter'", "\"MM\""},
                                  {"'newton'", "kN"},
                                  {"'radian'", "'Degrees'"},
                                  {"= 0.35", "=3.5D+02"},
                                  {"WIDTH           = 0.2", "\twidth=200 ! mm"},
                                  {"LONGVL   = 20", "LONGVL = 2e4"},
                                  {"VXLOW    = 1", "VXLOW = 1000"},
                                  {"= 4000 ", "= 4 "},
                                  {"STIFFNESS = 200000", "STIFFNESS = 0.2"},
                                  {"FZMIN = 100", "FZMIN = 0.1"},
                                  {"FZMAX = 9000", "FZMAX = 9"},
                                  {"ALPMAX = 0.5", "ALPMAX = 30"},
                                  {"CAMMAX = 0.2", "CAMMAX = 12"},
                                  {"IYY  = 1.1", "IYY = 1.1e6"},
                                  {"PCX1 = 1.6", "pcx1 = 1,6 // shape"}});
    const TyrePoint point{5000, -0.1, 0.1, 0.05, 25, 250e3};
    expect_same(forces(other, point), forces(sample(), point), 1e-8);
    EXPECT_NEAR(other.coefficients.range(TyreInput::alpha).high, math::pi / 6, 1e-12);
    EXPECT_NEAR(tyre_of(other).stiffness.z, 200e3, 1e-6);
    EXPECT_NEAR(tyre_of(other).width, 0.2, 1e-12);
    EXPECT_NEAR(tyre_of(other).inertia, 1.1, 1e-12);
}

TEST(TirFile, NamesWhatIsWrongAndWhere) {
    const auto refusal = [](const Edits& edits) { return refusal_of([&] { sample(edits); }); };
    EXPECT_THAT(refusal({{"PKY2", "!"}, {"PDX1", "$"}}),
                says("my.tir:46: PDX1", "my.tir:62: PKY2", "missing"));
    EXPECT_THAT(refusal({{"= 61", "= 70"}}), says("my.tir:9: FITTYP = 70 is not supported"));
    EXPECT_THAT(refusal({{"FITTYP   = 61", "PROPERTY_FILE_FORMAT = 'PAC89'"}}), says("my.tir:9", "PAC89"));
    EXPECT_THAT(refusal({{"'meter'", "'cubit'"}}), says("my.tir:3", "cubit"));
    EXPECT_THAT(refusal({{"'meter'", "'mm'"}}), says("UNLOADED_RADIUS", "LENGTH"));
    EXPECT_THAT(refusal({{"PEX1 = 0.3", "PEX1 = 0.3x"}}), says("my.tir:50: PEX1", "not a number"));
    EXPECT_THAT(refusal({{"PEX1 = 0.3", "PEX1 0.3"}}), says("my.tir:50: PEX1 has no equals sign"));
    EXPECT_THAT(refusal({{"PEX1 = 0.3", "PCX1 = 1.7"}}), says("my.tir:50: PCX1", "line 47"));
    EXPECT_THAT(refusal({{"FZMAX = 9000", "FZMAX = 9"}}), says("FZMIN to FZMAX"));
    EXPECT_THAT(refusal({{"PKX1 = 20", "PKX1 = -20"}}), says("no usable force"));
}

/// The forces after a second on a drum, through the deflection states.
TyreForces rolled(const Tyre& tyre, const TyrePoint& point, double friction, bool on_right, double step) {
    const RimMotion motion{point.load,
                           friction,
                           {point.kappa * point.speed, -std::tan(point.alpha) * std::abs(point.speed)},
                           (1 + point.kappa) * point.speed,
                           0,
                           point.camber,
                           on_right};
    TyreState state;
    for (long i = 0; i < std::lround(1 / step); ++i) {
        tyre.advance(state, motion, tyre.respond(state, motion, step), {}, step);
    }
    return {state.force.x, state.force.y, state.overturning_torque,
            -state.rolling_factor * 0.35 * 0.012 * point.load, state.aligning_torque};
}

TEST(MagicTread, RollsToTheFilesForcesOnEitherSideEitherWayAndInPairs) {
    const TirFile tir = sample();
    const Tyre tyre(tyre_of(tir));
    const Tyre pair(side_by_side(tyre_of(tir), 2));
    for (const double step : {1e-4, 5e-3}) {
        for (const double kappa : {-0.99, -0.1, 0.0, 0.02, 0.4}) {
            for (const double alpha : {-0.3, 0.0, 0.04}) {
                const auto [fx, fy, mx, my, mz, outside] = forces(tir, {5000, kappa, alpha, 0.05, 30});
                const double rolling = -0.35 * 0.013 * 5000;
                expect_same(rolled(tyre, {5000, kappa, alpha, 0.05, 30}, 0.9, false, step),
                            {fx, fy, mx, rolling, mz}, 0.01);
                expect_same(rolled(tyre, {5000, kappa, -alpha, -0.05, 30}, 0.9, true, step),
                            {fx, -fy, -mx, rolling, -mz}, 0.01);
                expect_same(rolled(tyre, {5000, kappa, alpha, 0.05, -30}, 0.9, false, step),
                            {-fx, fy, mx, rolling, -mz}, 0.01);
                EXPECT_NEAR(rolled(pair, {10000, kappa, alpha, 0.05, 30}, 0.9, false, step).fy, 2 * fy, 0.02);
            }
        }
    }
    EXPECT_NEAR(rolled(tyre, {4000, 0.05, 0, 0, 20}, 0.3, false, 1e-3).fx,
                curve(80e3, 1.6, 4400.0 / 3, 0.3, 0.051) + 40.0 / 3, 0.01);
}

TEST(LinearTread, RisesInAStraightLineToItsEllipse) {
    TyreSettings settings = tyre_of(sample());
    settings.tread = LinearTreadSettings{4000, {20, 10}, {1, 0.8}, 0.03, 0.9};
    const Tyre tyre(settings);
    EXPECT_NEAR(rolled(tyre, {3000, 0, std::atan(0.01), 0, 20}, 0.5, false, 1e-3).fy, -300, 1e-3);
    EXPECT_NEAR(rolled(tyre, {3000, 0, 0, 0.05, 20}, 0.5, false, 1e-3).fy, -0.9 * 0.05 * 3000, 1e-3);
    const TyreForces sliding = rolled(tyre, {3000, -0.5, 0.3, 0, 20}, 0.5, false, 1e-3);
    EXPECT_NEAR(std::hypot(sliding.fx / 1500, sliding.fy / 1200), 1, 1e-6);
}

TEST(TyreModels, CamberThrustsATmeasyTyreTowardsItsLean) {
    const Tyre tyre(world_of("car", on_all_tyres("car", "camber_stiffness=0.8")).vehicle.unit.tyres[0]);
    const double load = nominal_load(tyre.settings());
    EXPECT_NEAR(rolled(tyre, {load, 0, 0, 1e-4, 20}, 1, false, 1e-3).fy / (1e-4 * load), -0.8, 1e-3);
}

TEST(TyreModels, TheTableOverridesTheFileAndPressureStiffensIt) {
    const auto tyre_with = [](const std::string& setting) {
        const Document document = Document::parse(
            "[tyre.one]\nfile = '" + std::string(sample_tir) + "'\n" + setting, "v.toml", FileKind::vehicle);
        return read_tyre(document.root().section("tyre").section("one"));
    };
    EXPECT_EQ(tyre_with("").radius, 0.35);
    EXPECT_EQ(tyre_with("radius = '400 mm'").radius, 0.4);
    EXPECT_NEAR(tyre_with("pressure = '3 bar'").stiffness.z, 200e3 * 1.4, 1e-6);
    EXPECT_NEAR(Tyre(tyre_with("test_friction = 0.5")).peak(4000, 0.5).x, 4400, 1e-9);
    const Overrides measured = on_all_tyres("car", std::string("file=") + sample_tir);
    EXPECT_THAT(refusal_of([&] { world_of("car", on_all_tyres("car", "pressure=5 bar", measured)); }),
                says("not valid at 5 bar"));
    EXPECT_THAT(refusal_of([] { world_of("car", on_all_tyres("car", "model=magic_formula")); }),
                says("file"));
}

TEST(TyreModels, TheSurfaceMultipliesTheRollingResistance) {
    const auto slowing = [](double tyre, double surface) {
        WorldSettings world = world_of(
            "car", on_all_tyres("car", "rolling_resistance=" + std::to_string(tyre), {"start.speed=10"}));
        world.ground.surfaces.front().rolling_resistance = surface;
        Drive drive(world);
        drive.run(2);
        return drive["body.ax"];
    };
    EXPECT_NEAR(slowing(0.01, 3), slowing(0.03, 1), 1e-4);
}

class EveryModel : public testing::TestWithParam<std::string> {
protected:
    static WorldSettings car(Overrides overrides = {}) {
        overrides = on_all_tyres("car", std::string("file=") + sample_tir, overrides);
        return world_of("car", on_all_tyres("car", "model=" + GetParam(), overrides));
    }
};

TEST_P(EveryModel, StandsOnASlopeForTenMinutes) {
    for (const double heading : {0.0, math::pi / 2, math::pi}) {
        EXPECT_LT(creep_on_slope(car({"run.step=5 ms"}), heading, 600), 1e-3) << heading;
    }
}

TEST_P(EveryModel, DrivesAtEveryStep) {
    for (const std::string step : {"0.1 ms", "1 ms", "5 ms"}) {
        SCOPED_TRACE(step);
        expect_to_drive(car({"run.step=" + step, "vehicle.abs.enabled=false"}));
    }
}

TEST_P(EveryModel, RunsStraightAndSpinsItsWheelsOnIce) {
    Drive straight(car({"start.speed=30"}));
    EXPECT_LT(straight.peak("body.y", 10), 1e-3);
    EXPECT_EQ(straight["wheel.1L.out_of_range"], 0);

    Drive icy(car({"ground.friction=0.1", "vehicle.esp.enabled=false"}),
              {{"driver.selector", 1}, {"driver.throttle", 1}});
    icy.run(3);
    EXPECT_GT(icy["body.vx"], 0.5);
    EXPECT_LT(icy["body.vx"], 3 * 0.1 * standard_gravity);
}

INSTANTIATE_TEST_SUITE_P(Tyres, EveryModel, testing::Values("constant", "linear", "tmeasy", "magic_formula"),
                         [](const auto& model) { return model.param; });

} // namespace
} // namespace driveloop
