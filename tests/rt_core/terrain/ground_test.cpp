#include "tests/support/bad_input.h"
#include "tests/support/drive.h"
#include "tests/support/scratch_folder.h"

#include <fmt/core.h>

#include <random>

namespace driveloop {
namespace {

class GroundTest : public testing::Test {
protected:
    Ground ground_of(const std::string& toml) const {
        return Ground(world_of("car", {}, folder.write("ground.toml", toml)).ground);
    }
    std::string refusal(const std::string& toml) const {
        return refusal_of([&] { ground_of(toml); });
    }
    /// A closed box from -1 to 1 in x and y.
    void write_box(const std::string& name, double bottom, double top) const {
        std::string text;
        for (const double z : {bottom, top}) {
            text += fmt::format("v -1 -1 {0}\nv 1 -1 {0}\nv 1 1 {0}\nv -1 1 {0}\n", z);
        }
        folder.write(name, text + "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    }

    ScratchFolder folder;
};

TEST_F(GroundTest, ShapesHaveTheirClosedForms) {
    struct Case {
        std::string toml;
        double x, y, height;
    };
    const std::string ditch = "ditch.a = {x = 5, length = 2, depth = 0.4, bevel = 0.5}";
    const std::string kerb = "kerb.a = {length = 4, width = 2, height = 0.1, bevel = 0.2}";
    const std::string pothole = "pothole.a = {length = 1, depth = 0.1}";
    const std::string slope = "slope.a = {x = 10, length = 20, grade = 0.3, top_length = 5}";
    for (const auto& [toml, x, y, height] : std::vector<Case>{
             {"step.a = {x = 3, height = 0.2}", 2.999, 50, 0},
             {"step.a = {x = 3, height = 0.2}", 9000, 50, 0.2},
             {"step.a = {y = 3, height = 0.2, heading = '90 deg'}", -7, 3.001, 0.2},
             {kerb, 0, 0, 0.1},
             {kerb, 1, -0.9, 0.05},
             {kerb, 2.01, 0, 0},
             {ditch, 5.4, 0, -0.4},
             {ditch, 4.25, 0, -0.2},
             {"half_round.a = {height = 0.25}", 0.15, 3, 0.2},
             {pothole, 0.3, 0.3, -0.1},
             {pothole, 0.4, 0.4, 0},
             {slope, 20, 0, 3},
             {slope, 33, 0, 6},
             {slope, 50, 0, 1.5},
             {"side_slope.a = {length = 40, width = 6, grade = 0.2}", 5, 1, 0.8},
             {"side_slope.a = {length = 40, width = 6, grade = -0.2}", 15, 1, 0.2},
             {"bump.a = {length = 4, height = 0.1}", 1, 0, 0.05},
             {"ramp.a = {length = 8, height = 1, back_length = 3}", 0, 0, 0.8},
             {"grade = 0.1\nbump.a = {x = 7, length = 4, height = 0.1}\nstep.a = {height = 1}", 7, 0, 1.8}}) {
        EXPECT_NEAR(ground_of(toml).at(x, y).height, height, 1e-12) << toml << " at " << x << ", " << y;
    }
}

TEST_F(GroundTest, NormalsAreThoseOfTheHeights) {
    folder.write("map.asc", "ncols 3\nnrows 2\nxllcorner -6\nyllcorner -4\ncellsize 4\n1 2 0\n3 1 2\n");
    folder.write("points.csv", "x,y,z\n-5,-5,0\n6,-4,1\n4,5,2\n-4,6,0.5\n0,0,1.5\n");
    for (const std::string layers :
         {"base = {file = 'map.asc', heading = '20 deg'}", "base = {file = 'points.csv', x = 1}",
          "hills.a = {height = 4, wavelength = 9, length = 16, width = 15, heading = '30 deg'}",
          ("side_slope.a = {length = 16, width = 12, grade = 0.3}\n"
           "pothole.a = {length = 9, width = 6, depth = 1, bevel = 2}"),
          "kerb.a = {length = 9, width = 7, height = 1, bevel = 2}\nhalf_round.a = {height = 15}",
          ("hills.a = {height = 2, wavelength = 20}\n"
           "road.a = {points = [[-6, -6, 0], [0, 0, 1], [7, 2, 3]], width = 3, verge = 2, bank = 0.1, crown "
           "= 0.02}")}) {
        const Ground ground = ground_of("grade = 0.1\n" + layers);
        std::mt19937 random(1); // NOLINT(cert-msc51-cpp)
        std::uniform_real_distribution<double> place(-10, 10);
        for (int i = 0; i < 300; ++i) {
            const double x = place(random);
            const double y = place(random);
            const double h = 1e-6;
            const Vec3 normal = ground.at(x, y).normal;
            ASSERT_NEAR(-normal.x / normal.z,
                        (ground.at(x + h, y).height - ground.at(x - h, y).height) / (2 * h), 1e-4)
                << layers << " at " << x << ", " << y;
            ASSERT_NEAR(-normal.y / normal.z,
                        (ground.at(x, y + h).height - ground.at(x, y - h).height) / (2 * h), 1e-4)
                << layers << " at " << x << ", " << y;
        }
    }
}

TEST_F(GroundTest, ARoadThroughPointsOfACircleIsThatCircle) {
    std::string points;
    for (int i = 0; i < 24; ++i) {
        points += fmt::format("[{}, {}, 2],", 50 * std::cos(i * 15 * degree), 50 * std::sin(i * 15 * degree));
    }
    const Ground ground =
        ground_of("[road.ring]\nclosed = true\nbank = -0.1\nwidth = 8\nverge = 4\nsurface = 'gravel'\n"
                  "x = 500000\ny = 5000000\npoints = [" +
                  points + "]");
    for (int step = 0; step < 630; ++step) {
        const auto at = [&, angle = 0.01 * step](double radius) {
            return ground.at(5e5 + radius * std::cos(angle), 5e6 + radius * std::sin(angle));
        };
        ASSERT_NEAR(at(53).height, 2.3, 1e-3);
        ASSERT_NEAR(at(56).height, 2.6 / 2, 1e-3); // half way across the verge
        ASSERT_EQ(at(58.1).height, 0);
        ASSERT_EQ(at(47).friction, 0.6);
        ASSERT_EQ(at(45).friction, 0.9);
    }
}

TEST_F(GroundTest, ARoadWithoutHeightsKeepsTheGradeAndSmoothsTheRest) {
    const Ground ground = ground_of("slope.a = {x = -500, length = 1000, grade = 0.1}\n"
                                    "hills.a = {x = 200, length = 200, height = 1, wavelength = 20}\n"
                                    "road.a = {points = [[-100, 0], [500, 0]], smoothing = 200}");
    double roughest = 0;
    for (int x = -100; x < 500; ++x) {
        ASSERT_NEAR(ground.at(x, 2).height, 50 + 0.1 * x, 0.1);
        roughest = std::max(roughest, std::abs(ground.at(x, 20).height - 50 - 0.1 * x));
    }
    EXPECT_GT(roughest, 0.25);
}

TEST_F(GroundTest, ABridgeIsGroundFromAboveAndARoofFromBelow) {
    write_box("deck.obj", 4, 5);
    write_box("block.obj", -0.1, 3);
    const Ground ground = ground_of("mesh.deck = {file = 'deck.obj', surface = 'ice'}\n"
                                    "mesh.block = {file = 'block.obj', x = 10}\n"
                                    "road.span = {points = [[20, -9, 6], [20, 9, 6]], bridge = true}");
    EXPECT_EQ(ground.at(0.2, 0.5).height, 5);
    EXPECT_EQ(ground.at(0.2, 0.5, 5.3).friction, 0.1);
    EXPECT_EQ(ground.at(0.2, 0.5, 0.3).height, 0);
    EXPECT_EQ(ground.at(0.2, 0.5, 0.3).friction, 0.9);
    EXPECT_EQ(ground.at(10.2, 0.5, 0.3).height, 3) << "a solid has no way under it";
    EXPECT_EQ(ground.at(20, 0, 6.3).height, 6);
    EXPECT_EQ(ground.at(20, 0, 0.3).height, 0);
}

TEST_F(GroundTest, ACarDrivesUnderABridgeAndOverIt) {
    folder.write(
        "bridge.obj",
        "v 20 -50 0\nv 26 -50 0\nv 20 -10 4\nv 26 -10 4\nv 20 30 4\nv 26 30 4\nf 1 2 4 3\nf 3 4 6 5\n");
    const std::string path = folder.write("bridge.toml", "mesh.bridge.file = 'bridge.obj'");
    Drive under(world_of("car", {"start.speed=10"}, path));
    const double ride_height = under["body.z"];
    EXPECT_LT(under.peak("body.z", 4), ride_height + 0.02);
    EXPECT_GT(under["body.x"], 30);
    Drive over(
        world_of("car", {"start.speed=13", "start.x=23", "start.y=-55", "start.heading=90 deg"}, path));
    ASSERT_TRUE(over.run_until(15, [&] { return over["body.y"] > 5; }));
    EXPECT_NEAR(over["body.z"], 4 + ride_height, 0.05);
}

TEST_F(GroundTest, SurfacesComeByNameNumberAndRegion) {
    const Ground ground = ground_of("surface = 'gravel'\nfriction = 0.5\n"
                                    "surfaces.mat = {friction = 1.1, rolling_resistance = 3}\n"
                                    "patch.a = {length = 10, width = 10, surface = 'Wet Asphalt'}\n"
                                    "patch.b = {corners = [[0, 0], [4, 0], [0, 4]], surface = 'mat'}\n"
                                    "patch.c = {x = 20, length = 1, friction = 0.25}");
    EXPECT_EQ(ground.at(-9, 0).friction, 0.5);
    EXPECT_EQ(ground.at(-9, 0).rolling_resistance, 1.5);
    EXPECT_EQ(ground.at(3, 3).friction, 0.6);
    EXPECT_EQ(ground.at(1, 1).friction, 1.1);
    EXPECT_EQ(ground.at(1, 1).rolling_resistance, 3);
    EXPECT_EQ(ground.at(20, 1e5).friction, 0.25);
}

TEST_F(GroundTest, KnowsWhereItIsOnePlane) {
    const Ground ground = ground_of("grade = 0.2\nbump.a = {length = 2, height = 0.1, heading = '45 deg'}");
    EXPECT_TRUE(ground.is_plane_around(2, 2, 1));
    EXPECT_FALSE(ground.is_plane_around(1.3, 1.3, 1));
    EXPECT_FALSE(ground.is_plane_around(-300, 300, 1));
}

TEST_F(GroundTest, ADriveIsTheSameAtMapCoordinates) {
    const auto drive_at = [&](double x, double y) {
        std::string map =
            fmt::format("ncols 40\nnrows 8\nxllcorner {}\nyllcorner {}\ncellsize 1\n", x - 5, y - 4);
        for (int cell = 0; cell < 320; ++cell) {
            map += fmt::format("{:.3f} ", 2500 + 0.03 * std::sin(cell));
        }
        Drive drive(world_of("car",
                             {"start.speed=8", fmt::format("start.x={}", x), fmt::format("start.y={}", y)},
                             folder.write("map.asc", map)));
        drive.run(3);
        return Vec3{drive["body.x"] - x, drive["body.y"] - y, drive["body.z"]};
    };
    const Vec3 near = drive_at(0, 0);
    EXPECT_GT(near.x, 20);
    EXPECT_LT(norm(drive_at(612345, 9876543) - near), 1e-5);
}

TEST_F(GroundTest, RefusesWhatCannotBeBuilt) {
    EXPECT_THAT(refusal("patch.a = {length = 1, surface = 'gravle'}"),
                says("ground.toml:1", "Did you mean gravel?"));
    EXPECT_THAT(refusal("patch.a = {length = 1}"), says("friction is missing"));
    EXPECT_THAT(refusal("road.a.points = [[0, 0], [0, 0], [5, 0]]"), says("points 1 and 2"));
    EXPECT_THAT(refusal("road.a.points = [[0, 0], [5, 0, 1]]"), says("row 2 has 3 values"));
    EXPECT_THAT(refusal("road.a.points = [[0, 0], [9e6, 0]]"), says("the limit is 200 km"));
    EXPECT_THAT(refusal("ditch.a = {length = 1, depth = 1, bevel = 0.6}"), says("bevel"));
    EXPECT_THAT(refusal("base.file = 'absent.tif'"), says("ground.toml:1", "there is no file"));
    EXPECT_THAT(refusal("base.file = 'ground.toml'"), says("not a kind of terrain file"));
}

} // namespace
} // namespace driveloop
