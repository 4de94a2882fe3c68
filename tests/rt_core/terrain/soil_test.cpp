#include "config/reader/document.h"
#include "config/reader/world_reader.h"
#include "rt_core/contact/soil_bin.h"
#include "rt_core/terrain/soil/berms.h"
#include "rt_core/terrain/soil/imprint.h"

#include <gtest/gtest.h>

#include <random>

namespace driveloop {
namespace {

SoilSettings soil_of(const std::string& type, const std::string& keys = "") {
    const Document document =
        Document::parse("kind = 'ground'\nversion = 1\n[soil.bed]\ntype = '" + type + "'\n" + keys,
                        "bed.toml", FileKind::ground);
    const GroundSettings ground = read_ground(document.root());
    document.finish();
    return ground.soil.regions.at(0);
}

/// A plate of 0.6 by 0.3 m, off the grid and askew to it.
class Plate {
public:
    static constexpr double width = 0.3;
    static constexpr double area = 0.6 * width;

    explicit Plate(const SoilSettings& soil, double step = 0.001)
        : bin(soil, step), step_(step), cell_(soil.cell) {}

    /// Gives the mean pressure.
    double hold_at(double new_depth) {
        depth = new_depth;
        const Mat3 axes{{0.8, 0.6, 0}, {-0.6, 0.8, 0}, {0, 0, 1}};
        const SoilLoad load =
            press_plate(bin.field(), {{0.013, 0.007, 0.1}, axes, 0.3, width / 2, width}, depth);
        move_loose_soil(bin.field());
        return load.force / area;
    }
    void hold_for(double seconds) {
        for (long i = std::lround(seconds / step_); i > 0; --i) {
            hold_at(depth);
        }
    }
    void lift() {
        depth = -1;
        hold_for(5);
    }
    const SoilCell& centre() { return *Soil::cell_at(bin.field().state, cell_, 0, 0); }

    SoilBin bin;
    double depth = 0;

private:
    double step_;
    double cell_;
};

double bekker(const SoilSettings& soil, double sinkage) {
    return (soil.kc / Plate::width + soil.kphi) * std::pow(sinkage, soil.exponent);
}

double sinkage_under(const SoilSettings& soil, double pressure) {
    return std::pow(pressure / bekker(soil, 1), 1 / soil.exponent);
}

double displaced_mass(const SoilField& field) {
    double volume = 0;
    Soil::for_each_cell(field.state, [&](const SoilSample& at) {
        volume += square(at.size) * std::max<double>(-at.cell->level, 0);
    });
    return volume * field.soil.material(0).settings().density;
}

TEST(Soil, APlateFollowsBekkersCurve) {
    for (const char* type :
         {"dry_sand", "sandy_loam", "clayey_soil", "wet_heavy_clay", "snow", "wet_krc_fine"}) {
        const SoilSettings soil = soil_of(type);
        Plate plate(soil);
        double worst = 0;
        for (int mm = 2; mm <= 200; ++mm) {
            const double error = plate.hold_at(1e-3 * mm) / std::min(bekker(soil, 1e-3 * mm), 1e6 * mm) - 1;
            worst = std::max(worst, std::abs(error));
        }
        EXPECT_LT(worst, 0.02) << type;
        RecordProperty(type, std::to_string(worst));
    }
}

TEST(Soil, UnloadsAndReloadsTenTimesAsStifflyAndRejoinsTheCurve) {
    const SoilSettings soil = soil_of("sandy_loam");
    Plate plate(soil);
    const double most = plate.hold_at(0.05);
    EXPECT_NEAR(plate.hold_at(0.0475), most / 2, 1e-4 * most);
    EXPECT_NEAR(plate.hold_at(0.04501), 0, 0.003 * most);
    EXPECT_NEAR(plate.hold_at(0.049), 0.8 * most, 1e-4 * most);
    EXPECT_NEAR(plate.hold_at(0.08) / most, bekker(soil, 0.08) / bekker(soil, 0.05), 1e-3);
}

TEST(Soil, PacksToTheLawsTargetAtItsRateWhateverTheStep) {
    struct Case {
        double initial, pressure, target;
    };
    for (const double step : {0.0005, 0.002}) {
        for (const auto& [initial, pressure, target] :
             {Case{1, 300e3, 1.0593}, {1, 50e3, 1}, {0.8, 50e3, 0.9674}}) {
            const SoilSettings soil = soil_of("dry_sand", "compaction.initial = " + std::to_string(initial));
            Plate plate(soil, step);
            plate.depth = sinkage_under(soil, pressure / (1 - std::sqrt(1 - initial)));
            plate.hold_for(0.05);
            EXPECT_NEAR(plate.centre().compaction[0], target - (target - initial) / std::numbers::e, 0.001);
            plate.hold_for(2);
            EXPECT_NEAR(plate.centre().compaction[0], target, 0.001) << pressure << " Pa, " << step << " s";
            EXPECT_NEAR(plate.hold_at(plate.depth), pressure, 0.02 * pressure);
        }
    }
}

TEST(Soil, PacksEachLayerUnderBoussinesqsStress) {
    const SoilSettings soil = soil_of("dry_sand");
    Plate plate(soil);
    plate.depth = sinkage_under(soil, 300e3);
    plate.hold_for(2);
    const std::array depths{0.025, 0.1, 0.25, 0.55, 1.15};
    for (std::size_t layer = 0; layer < soil_layers; ++layer) {
        const double stress =
            300e3 * (1 - std::pow(1 + Plate::area / math::pi / square(depths[layer]), -1.5));
        EXPECT_NEAR(plate.centre().compaction[layer], std::max(1 / (1 - 0.05 * std::log(stress / 98e3)), 1.0),
                    0.001);
    }
}

TEST(Soil, NeverPacksByMoreThanTheRutsLastingVolume) {
    const SoilSettings soil = soil_of("lean_clay");
    Plate plate(soil);
    plate.depth = 0.002;
    plate.hold_for(2);
    plate.lift();
    double packed = 0;
    for (std::size_t layer = 0; layer < soil_layers; ++layer) {
        packed += layer_thickness[layer] * (1 - 1.0 / plate.centre().compaction[layer]);
    }
    EXPECT_NEAR(packed, 0.9 * 0.002, 1e-6);
    Soil::for_each_cell(plate.bin.field().state,
                        [](const SoilSample& at) { EXPECT_LT(at.cell->level, 1e-6); });
}

TEST(Soil, ANewContactMeetsHardenedSoilOfHigherFriction) {
    const SoilSettings soil = soil_of("dry_sand", "compaction = { stress_cutoff = 0.9 }");
    Plate plate(soil);
    plate.depth = sinkage_under(soil, 300e3);
    plate.hold_for(2);
    EXPECT_EQ(plate.centre().hardening, 1);
    EXPECT_EQ(plate.centre().compaction[2], 1) << "its stress is under the cut-off";
    const double depth = plate.depth;
    const double packed = (plate.centre().compaction[0] + 2 * plate.centre().compaction[1]) / 3 - 1;
    plate.hold_at(-1);
    plate.hold_at(-1);
    plate.hold_at(depth);
    EXPECT_GT(packed, 0.05);
    EXPECT_NEAR(plate.centre().hardening, 1 + std::sqrt(packed), 1e-5);
    EXPECT_NEAR(plate.centre().tan_friction, std::tan((28 + 20 * packed) * degree), 1e-5);
    EXPECT_NEAR(plate.hold_at(depth), 300e3 * (1 + std::sqrt(packed)), 0.02 * 300e3);
}

TEST(Soil, BermsHoldTheRutsSoilLoosenedAndRestAtTheAngleOfRepose) {
    const SoilSettings soil = soil_of("snow");
    Plate plate(soil);
    plate.hold_at(0.3);
    plate.lift();
    const SoilField field = plate.bin.field();
    EXPECT_EQ(field.state.tiles.queued(), 0U);
    double loose = 0;
    double pressed = 0;
    double steepest = 0;
    Soil::for_each_cell(field.state, [&](const SoilSample& at) {
        loose += at.cell->cover / at.cell->cover_compaction;
        pressed += at.cell->pressed > 0 ? 0.9 * 0.3 : 0;
        for (const auto& [x, y] : {Vec2{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
            if (at.cell->cover > 1e-6) {
                const SoilCell* next =
                    Soil::cell_at(field.state, at.size, at.x + x * at.size, at.y + y * at.size);
                steepest = std::max(steepest, (at.cell->level - next->level) / at.size);
            }
        }
    });
    EXPECT_NEAR(loose / pressed, 1.25, 1e-3);
    EXPECT_NEAR(steepest, std::tan(19.7 * degree), 0.021);
}

TEST(Soil, ATowedRigidWheelMeetsBekkersClosedForms) {
    constexpr double diameter = 1;
    constexpr double width = 0.25;
    constexpr double load = 5000;
    for (const char* type : {"dry_sand", "sandy_loam", "clayey_soil"}) {
        const SoilSettings soil = soil_of(type, "cell = 0.01\nrebound = false\nbulldozing = false");
        const double n = soil.exponent;
        const double k = soil.kc / width + soil.kphi;
        const double sinkage =
            std::pow(3 * load / (width * (3 - n) * k * std::sqrt(diameter)), 2 / (2 * n + 1));
        const double resistance = width * k * std::pow(sinkage, n + 1) / (n + 1);
        const BinResult result =
            SoilBin(soil, 0.004).run(rigid_wheel(diameter / 2, width), {.load = load, .heading = 0.5});
        EXPECT_NEAR(result.sinkage / sinkage, 1, 0.1) << type;
        EXPECT_NEAR(-result.pull / resistance, 1, 0.1) << type;
        RecordProperty(type, std::to_string(result.sinkage / sinkage) + " " +
                                 std::to_string(-result.pull / resistance));
    }
}

// The tread at the middle of the face advances at v − (1 − z / 2R) × the rim's speed.
TEST(Soil, BulldozingAddsRankinesPassiveForceAsFarAsTheTreadAdvances) {
    for (const double slip : {-1.0, -0.5, 0.3}) {
        const auto pass = [&](const std::string& keys) {
            return SoilBin(soil_of("dry_sand", "dig_depth = 0\n" + keys), 0.005)
                .run(rigid_wheel(0.5, 0.25), {.load = 5000, .slip = slip});
        };
        const BinResult with = pass("");
        const double passive = square(std::tan((45 + 14) * degree));
        const double z = with.sinkage;
        const double rankine =
            0.25 * (1600 * standard_gravity * z * z * passive / 2 + 2 * 1040 * z * std::sqrt(passive));
        const double advancing = slip > 0 ? 0 : 1 - (1 - z) * (1 + slip);
        EXPECT_NEAR(pass("bulldozing = false").pull - with.pull, advancing * rankine, 0.05 * rankine) << slip;
    }
}

TEST(Soil, ShearIsTheMeanOfJanosiAndHanamotosOverTheContact) {
    const SoilTread tread{.cohesion = 400, .tan_friction = 0.5, .length = 0.3 / 0.02};
    for (const double slip : {1e-5, 0.01, 0.1, 0.5, 1.0}) {
        double force = 0;
        for (int i = 0; i < 1000; ++i) {
            force += (400 + 0.5 * 5000) * (1 - std::exp(-slip * 0.3 * (i + 0.5) / 1000 / 0.02)) / 1000;
        }
        EXPECT_NEAR(tread.grip({5000, 0.9, 2 * slip, 0, 2}, {}).rate[0] * 2 * slip, force, 1e-4 * force);
    }
}

TEST(Soil, PassesLevelOffAndAHundredKeepTheMass) {
    for (const char* type : {"dry_sand", "clayey_soil"}) {
        SoilBin bin(soil_of(type), 0.01);
        std::vector<BinResult> passes;
        std::generate_n(std::back_inserter(passes), 100, [&] {
            return bin.run({.radius = 0.45, .width = 0.3, .stiffness = {.z = 4e5}}, {.load = 12e3});
        });
        const double second = passes[1].sinkage - passes[0].sinkage;
        EXPECT_GT(second, 0) << type;
        EXPECT_LT(second, passes[0].sinkage / 2) << type;
        EXPECT_LT(-passes[1].pull, -passes[0].pull) << type;
        EXPECT_LT(std::abs(passes[99].sinkage - passes[49].sinkage), second) << type;
        // Against the soil that was moved, which is far less than the soil that is there.
        const double lost = bin.field().soil.gained_mass(bin.field().state) / displaced_mass(bin.field());
        EXPECT_LT(std::abs(lost), 0.001) << type;
        std::string figures = "mass " + std::to_string(1e6 * lost) + " ppm";
        for (const std::size_t i : {0U, 1U, 2U, 9U, 49U, 99U}) {
            figures += "; " + std::to_string(passes[i].sinkage) + " " + std::to_string(-passes[i].pull);
        }
        RecordProperty(type, figures);
    }
}

TEST(Soil, DiggingKeepsTheMassOfLooseSoil) {
    SoilBin bin(soil_of("sandy_loam", "compaction.initial = 0.85"), 0.01);
    for (int pass = 0; pass < 10; ++pass) {
        bin.run(rigid_wheel(0.45, 0.3), {.load = 8e3, .slip = 0.8, .heading = 0.3 * pass});
    }
    EXPECT_LT(std::abs(bin.field().soil.gained_mass(bin.field().state)), 0.001 * displaced_mass(bin.field()));
}

/// Claims a tile and gives its first cell a level.
TileSlot write_tile(TilePool& pool, const TileKey& key, float level, std::uint32_t tick) {
    const TileSlot found = pool.find(key);
    const Vec3 focus{static_cast<double>(key.x) + 0.5, static_cast<double>(key.y) + 0.5, 0};
    const TileSlot slot = found != no_tile ? found : pool.claim(key, focus, tick);
    pool.change(slot).known = 1;
    pool.cells(slot)->level = level;
    return slot;
}

TEST(TilePool, ReusesTheFarthestTileAndCountsIt) {
    TilePool pool(256);
    std::mt19937 random(1);
    std::uint64_t claims = 0;
    for (std::uint32_t i = 0; i < 3000; ++i) {
        const TileKey key{i / 20 + static_cast<std::int64_t>(random() % 40) - 90,
                          static_cast<std::int64_t>(random() % 40) - 20, 0.125};
        std::vector<std::int64_t> distances;
        for (TileSlot slot = 0; slot < pool.in_use(); ++slot) {
            const TileKey& other = pool.tile(slot).key;
            distances.push_back((other.x - key.x) * (other.x - key.x) +
                                (other.y - key.y) * (other.y - key.y));
        }
        const bool is_new = std::ranges::count(distances, 0) == 0;
        ASSERT_EQ(pool.find(key) == no_tile, is_new);
        const TileSlot slot = write_tile(pool, key, 1, 2 * i);
        if (is_new && ++claims > 256) {
            ASSERT_EQ(distances[slot], std::ranges::max(distances));
        }
    }
    EXPECT_EQ(pool.reused(), claims - 256);
    EXPECT_GT(claims, 1000U);
}

TEST(TilePool, NeverGivesUpATileThatIsInUse) {
    TilePool pool(64);
    for (int i = 0; i < 64; ++i) {
        write_tile(pool, {i, 0, 0.125}, 1, 10);
    }
    EXPECT_EQ(pool.claim({0, 1, 0.125}, {}, 11), no_tile);
    EXPECT_EQ(pool.claim({0, 1, 0.125}, {}, 12), 63U);
}

TEST(TilePool, CopiesOnlyTheTilesThatDifferEvenBetweenBranches) {
    TilePool live(4096);
    for (int i = 0; i < 3000; ++i) {
        write_tile(live, {i, 0, 0.125}, 1, 0);
    }
    TilePool snapshot = live;
    EXPECT_EQ(snapshot.copy_from(live), 0U);
    // As many changes on each side, and to the same tile.
    write_tile(live, {7, 0, 0.125}, 2, 0);
    write_tile(snapshot, {7, 0, 0.125}, 3, 0);
    write_tile(live, {0, 9, 0.125}, 4, 0);
    write_tile(snapshot, {2000, 0, 0.125}, 5, 0);
    EXPECT_EQ(live.copy_from(snapshot), 2U);
    EXPECT_EQ(live.cells(live.find({7, 0, 0.125}))->level, 3);
    EXPECT_EQ(live.cells(live.find({2000, 0, 0.125}))->level, 5);
    EXPECT_EQ(live.find({0, 9, 0.125}), no_tile);
}

} // namespace
} // namespace driveloop
