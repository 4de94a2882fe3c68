#include "io/crg/crg_file.h"
#include "io/text/strings.h"
#include "rt_core/terrain/crg/crg_road.h"
#include "tests/support/bad_input.h"
#include "tests/support/reference_data.h"
#include "tests/support/scratch_folder.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <functional>

namespace driveloop {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

std::unique_ptr<CrgRoad> load(const std::string& path) {
    SourceFiles files(path);
    return std::make_unique<CrgRoad>(read_crg_file(files));
}

double height(const CrgRoad& road, double x, double y) {
    return road.beyond(x, y).value_or(LayerPoint{missing}).height;
}

double tilted(double u, double v) {
    return 0.01 * u + 0.1 * v + 1;
}

/// Writes OpenCRG files. By default: 10 m along x and 2 m wide, tilted, and left where it is.
struct RoadFile {
    std::string format = "LRFI";
    std::string road;
    std::string blocks = "$ROAD_CRG_MODS\n$\n";
    int rows = 11;
    double increment = 1;
    std::vector<double> v{-1, -0.5, 0, 0.5, 1};
    bool numbered = true;
    std::map<std::string, std::function<double(double)>> line; ///< by "name,unit", as functions of u
    std::function<double(double, double)> z = tilted;

    [[nodiscard]] std::string number(double value) const {
        const int width = format[1] == 'D' ? 20 : 10;
        if (format[2] == 'F') {
            return std::isnan(value) ? fmt::format("{:>{}}", "*missing*", width)
                                     : fmt::format("{:{}.{}f}", value, width, width - 4);
        }
        const std::uint64_t bits = width == 20 ? std::bit_cast<std::uint64_t>(value)
                                               : std::bit_cast<std::uint32_t>(static_cast<float>(value));
        std::string bytes;
        for (int shift = width == 20 ? 56 : 24; shift >= 0; shift -= 8) {
            bytes += static_cast<char>(bits >> static_cast<unsigned>(shift));
        }
        return bytes;
    }

    [[nodiscard]] std::string data() const {
        std::string all;
        for (int i = 0; i < rows; ++i) {
            std::string row;
            for (const auto& [name, channel] : line) {
                row += number(channel(i * increment));
            }
            for (const double left : v) {
                row += number(z(i * increment, left));
            }
            for (std::size_t at = 0; at < row.size(); at += 80) {
                all += row.substr(at, 80) + (format[2] == 'F' ? "\n" : "");
            }
        }
        while (format[2] == 'B' && all.size() % 80 != 0) {
            all += number(missing);
        }
        return all;
    }

    [[nodiscard]] std::string bytes() const {
        std::string text =
            fmt::format("$CT\nA road = 1 $ a metre\n$\n$ROAD_CRG ! values\n"
                        "reference_line_increment = {}\nREFERENCE_LINE_END_U = {}\n"
                        "long_section_v_right = {}\nlong_section_v_left = {}\n{}$\n{}"
                        "$KD_DEFINITION\n#:{}\nU:reference line u,m,0,1\n",
                        increment, (rows - 1) * increment, v.front(), v.back(), road, blocks, format);
        for (const auto& [name, channel] : line) {
            text += "D:reference line " + name + "\n";
        }
        for (std::size_t k = 0; k < v.size(); ++k) {
            text += numbered ? fmt::format("D:long section {},m\n", k + 1)
                             : fmt::format("D:long section at v = {},m\n", v[k]);
        }
        return text + "$\n$$$$$$$$\n" + data();
    }
};

class Crg : public testing::Test {
protected:
    std::unique_ptr<CrgRoad> read(const RoadFile& file) const {
        return load(folder.write("a.crg", file.bytes()));
    }
    std::unique_ptr<CrgRoad> with_modifiers(const std::string& lines, RoadFile file = {}) const {
        file.blocks = "$ROAD_CRG_MODS\n" + lines + "\n$\n";
        return read(file);
    }
    std::unique_ptr<CrgRoad> with_options(const std::string& lines, RoadFile file = {}) const {
        file.blocks += "$ROAD_CRG_OPTS\n" + lines + "\n$\n";
        return read(file);
    }
    std::string refusal(const std::string& bytes) const {
        return refusal_of([&] { load(folder.write("a.crg", bytes)); });
    }

    ScratchFolder folder;
};

/// Turns left about (0, radius), with a height of 0.01 u + 0.1 v + 1.
RoadFile circle(double radius, int rows, double increment) {
    RoadFile file{.format = "KDBI", .rows = rows, .increment = increment};
    file.line["phi,rad"] = [=](double u) {
        return std::remainder((u - increment / 2) / radius, 2 * math::pi);
    };
    return file;
}

TEST(CrgSamples, MatchTheReferenceLibraryWithinAMillimetre) {
    const auto folder = reference_data("terrain");
    if (!folder) {
        GTEST_SKIP() << no_reference_data;
    }
    std::ifstream table(*folder + "/crg_expected.csv");
    std::map<std::string, std::unique_ptr<CrgRoad>> roads;
    std::string line;
    std::getline(table, line);
    double worst = 0;
    while (std::getline(table, line)) {
        const std::vector<std::string> cells = split(line, ',');
        auto& road = roads[cells[0]];
        road = road ? std::move(road) : load(*folder + "/" + cells[0]);
        const double found =
            road->at(std::stod(cells[3]), std::stod(cells[4])).value_or(LayerPoint{missing}).height;
        const double expected = std::stod(cells[5]);
        ASSERT_TRUE(std::isfinite(found)) << line;
        if (!std::isnan(expected)) {
            ASSERT_NEAR(found, expected, 1e-3) << line;
            worst = std::max(worst, std::abs(found - expected));
        }
    }
    EXPECT_EQ(roads.size(), 17);
    RecordProperty("worst_error_m", fmt::format("{:g}", worst));
}

TEST_F(Crg, EveryFormatAndLineEndGivesTheSameRoad) {
    for (const char* format : {"LRFI", "LDFI", "KRBI", "KDBI"}) {
        const RoadFile file{.format = format, .v = {-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1}};
        const LayerPoint point = read(file)->at(3.3, 0.6).value_or(LayerPoint{});
        EXPECT_NEAR(point.height, 1.093, 1e-6) << format;
        EXPECT_NEAR(point.slope_x, 0.01, 1e-6);
        EXPECT_NEAR(point.slope_y, 0.1, 1e-6);
        const std::string endless = replaced(file.bytes(), "REFERENCE_LINE_END_U", "*");
        EXPECT_EQ(load(folder.write("b.crg", endless))->length(), 10) << format;
    }
    const std::string saved = "\xEF\xBB\xBF" + replaced(RoadFile().bytes(), "\n", "\r\n") + "\r\n";
    EXPECT_NEAR(height(*load(folder.write("c.crg", saved)), 10, -1), 1, 1e-6);
}

TEST_F(Crg, LongSectionsMayBeUnevenlySpaced) {
    const auto road =
        read({.v = {-2, -0.1, 0, 3}, .numbered = false, .z = [](double, double v) { return v * v; }});
    EXPECT_NEAR(height(*road, 5, 1), 3, 1e-6);
    EXPECT_NEAR(height(*road, 5, -0.05), 0.005, 1e-6);
}

TEST_F(Crg, FollowsACurvedSlopedAndBankedLine) {
    RoadFile file = circle(20, 1001, 0.1);
    file.line["slope,m/m"] = [](double) { return 0.05; };
    file.line["banking,m/m"] = [](double u) { return 0.001 * u; };
    const auto road = read(file);
    for (int i = 0; i < 100; ++i) {
        const double u = i + 0.53;
        const double v = 0.9 * std::sin(i);
        const double x = (20 - v) * std::sin(u / 20);
        const double y = 20 - (20 - v) * std::cos(u / 20);
        const LayerPoint point = road->at(x, y).value_or(LayerPoint{});
        EXPECT_NEAR(point.height, file.z(u, v) + 0.05 * u + 0.001 * u * v, 1e-4) << u;
        EXPECT_NEAR(point.slope_x, (height(*road, x + 1e-6, y) - point.height) / 1e-6, 1e-4);
        EXPECT_NEAR(point.slope_y, (height(*road, x, y + 1e-6) - point.height) / 1e-6, 1e-4);
    }
    EXPECT_FALSE(road->at(0, 20));
    for (const double far : {0.0, 1e300, -unlimited}) {
        EXPECT_TRUE(std::isfinite(height(*road, far, 20))) << far;
    }
    const PlanPose start = road->start();
    EXPECT_NEAR(start.x, 20 * std::sin(3.0 / 20), 1e-3);
    EXPECT_NEAR(start.heading, 3.0 / 20, 0.003);
}

// The slope ends 0.5 m to the right, and a truck needs 1.5 m more.
TEST_F(Crg, StartsBesideARoadThatIsTooSteepToStandOn) {
    EXPECT_EQ(read({})->start().y, 0);
    EXPECT_NEAR(read({.z = [](double, double v) { return 3 * std::max(v, -0.5); }})->start().y, -2, 0.05);
}

TEST_F(Crg, TellsTheLegsOfAHairpinApart) {
    RoadFile file{.format = "KDBI", .rows = 2001, .increment = 0.05};
    constexpr double bend = 3.5; // m: the legs' edges are 0.23 m apart
    file.line["phi,rad"] = [](double u) { return math::pi * clamp01((u - 0.025 - 48) / bend); };
    const auto road = read(file);
    EXPECT_NEAR(height(*road, 10, 0.99), file.z(10, 0.99), 1e-4);
    EXPECT_NEAR(height(*road, 10, 2 * bend / math::pi - 0.99), file.z(48 + bend + 38, 0.99), 1e-4);
}

TEST_F(Crg, AClosedTrackSpansTheGapBetweenItsEnds) {
    const RoadFile file = circle(20, 1237, 0.1); // 2.06 m short of a lap
    EXPECT_FALSE(read(file)->at(-0.5, 0));
    const auto closed = with_options("refline_continuation = 1", file);
    EXPECT_NEAR(closed->at(-0.5, 0).value_or(LayerPoint{}).height, file.z(0, 0), 1e-3);
    EXPECT_NEAR(closed->at(-1.6, 0.06).value_or(LayerPoint{}).height, file.z(123.6, 0), 1e-3);
}

TEST_F(Crg, BorderModesSayWhatLiesPastTheEdges) {
    const auto z = RoadFile().z;
    const std::array past_end{z(10, 0.5) + 0.2, 0.2, z(10, 0.5) + 0.2, z(3, 0.5), z(7, 0.5)};
    const std::array past_right{z(4, -1) + 0.3, 0.3, z(4, -1) + 0.3, z(4, 0.5), z(4, -0.5)};
    for (std::size_t mode = 0; mode < 5; ++mode) {
        const auto road = with_options(fmt::format(
            "border_mode_u = {0}\nborder_mode_v = {0}\nborder_offset_u = 0.2\nborder_offset_v = 0.3", mode));
        EXPECT_NEAR(height(*road, 13, 0.5), past_end[mode], 1e-6) << mode;
        EXPECT_NEAR(height(*road, 4, -1.5), past_right[mode], 1e-6) << mode;
        EXPECT_NEAR(height(*road, 10, -1), z(10, -1), 1e-6) << mode;
    }
    EXPECT_NEAR(height(*with_options("border_mode_u = 4"), -23, 0), z(3, 0), 1e-6);
}

TEST_F(Crg, SmoothingFadesTheSurfaceIntoTheLine) {
    const auto road = with_options("border_smooth_ubeg = 4\nborder_smooth_uend = 2");
    EXPECT_NEAR(height(*road, -1, 0), 0, 1e-6);
    EXPECT_NEAR(height(*road, 1, 0), 1.01 / 4, 1e-6);
    EXPECT_NEAR(height(*road, 5, 0), 1.05, 1e-6);
    EXPECT_NEAR(height(*road, 9, 0), 1.09 / 2, 1e-6);
}

TEST_F(Crg, HolesGetAHeight) {
    const RoadFile file{
        .z = [](double u, double v) { return u == 7 || (u == 3 && v != 0 && v != -0.5) ? missing : u + v; }};
    for (const char* modifiers : {"", "grid_nan_mode = 0"}) {
        const auto road = with_modifiers(modifiers, file);
        EXPECT_EQ(height(*road, 3, 1), 3);
        EXPECT_EQ(height(*road, 3, -1), 2.5);
        EXPECT_EQ(height(*road, 7, 1), 7);
    }
    EXPECT_EQ(height(*with_modifiers("grid_nan_mode = 2\ngrid_nan_offset = 0.25", file), 3, 1), 3.25);
    EXPECT_EQ(height(*with_modifiers("grid_nan_mode = 1\ngrid_nan_offset = 0.25", file), 3, 1), 0.25);
}

TEST_F(Crg, ModifiersScaleTheRoad) {
    const RoadFile file{.road = "reference_line_start_s = 0.1\nreference_line_start_b = 0.2\n"};
    const auto road = with_modifiers(
        "scale_z_grid = 2\nscale_slope = 3\nscale_banking = -1\nscale_length = 4\nscale_width = 5", file);
    EXPECT_NEAR(height(*road, 20, 2.5), 2 * file.z(5, 0.5) + 0.3 * 20 - 0.2 * 2.5, 1e-6);
    const auto wider = with_modifiers("scale_curvature = 0.5", circle(20, 1001, 0.1));
    EXPECT_NEAR(height(*wider, 40 * std::sin(2.0), 40 - 40 * std::cos(2.0)), file.z(80, 0), 1e-4);
}

TEST_F(Crg, ModifiersPlaceTheRoad) {
    RoadFile file{.road = "reference_line_start_x = 500000\nreference_line_start_y = 5000000\n"
                          "reference_line_start_phi = 1.5707963267949\nreference_line_start_z = 200\n"};
    EXPECT_NEAR(height(*read(file), 499999.5, 5000004), 200 + file.z(4, 0.5), 1e-6);
    const auto shifted = with_modifiers(
        "refline_offset_phi = -1.5707963267949\nrefline_offset_x = 7\nrefline_offset_z = -200", file);
    EXPECT_NEAR(height(*shifted, 500011, 5000000.5), file.z(4, 0.5), 1e-6);
    const auto turned = with_modifiers(
        "refline_offset_phi = -1.5707963267949\nrefline_rotcenter_x = 0\nrefline_rotcenter_y = 0", file);
    EXPECT_NEAR(height(*turned, 5000004, -499999.5), 200 + file.z(4, 0.5), 1e-6);
    const auto pinned = with_modifiers("refpoint_u_fraction = 0.5\nrefpoint_u_offset = 1\nrefpoint_v = 0.5\n"
                                       "refpoint_x = 30\nrefpoint_z = 2\nrefpoint_phi = 3.14159265359",
                                       file);
    EXPECT_NEAR(height(*pinned, 28, 1), 2 + file.z(8, -0.5) - file.z(6, 0.5), 1e-6);
    file.blocks = "";
    EXPECT_NEAR(height(*read(file), 4, 0.5), file.z(4, 0.5) - file.z(0, 0), 1e-6);
}

TEST_F(Crg, TheOutermostFilesBlocksCount) {
    folder.write("data/road.crg", RoadFile{.blocks = "$ROAD_CRG_MODS\nscale_z_grid = 2\n$\n"
                                                     "$ROAD_CRG_OPTS\nborder_offset_v = 9\n$\n"}
                                      .bytes());
    folder.write("data/middle.crg",
                 "$ROAD_CRG_FILE\n ro ! split\n ad.crg\n$\n$ROAD_CRG_MODS\nscale_z_grid = 3\n$\n");
    const auto road = load(folder.write("top.crg", "$ROAD_CRG_FILE\n* note\ndata\\middle.crg\n$\n"));
    EXPECT_NEAR(height(*road, 0, 2), 3 * 1.1 + 9, 1e-6);
}

TEST_F(Crg, RefusesBadReferences) {
    folder.write("sub/b.crg", "$ROAD_CRG_FILE\n../a.crg\n$\n");
    EXPECT_THAT(refusal("$ROAD_CRG_FILE\nsub/b.crg\n$\n"),
                says("b.crg:2", "circle", "a.crg -> b.crg -> a.crg"));
    EXPECT_THAT(refusal("$ROAD_CRG_FILE\nnone.crg\n$\n"), says("a.crg:2", "none.crg", "does not exist"));
    EXPECT_THAT(refusal("$ROAD_CRG_FILE\n $NO_SUCH_FOLDER/b.crg\n$\n"), says("NO_SUCH_FOLDER", "not set"));
}

TEST_F(Crg, RefusesAFileThatIsCutShortAnywhere) {
    for (const char* format : {"LRFI", "KDBI"}) {
        const std::string whole = RoadFile{.format = format, .rows = 4}.bytes();
        for (std::size_t length = 0; length + 1 < whole.size(); ++length) {
            ASSERT_THAT(refusal(whole.substr(0, length)), says("a.crg")) << format << length;
        }
        EXPECT_THAT(refusal(whole.substr(0, whole.size() - 60)), says("cut short"));
    }
}

TEST_F(Crg, RefusesWhatIsInconsistent) {
    const auto changed = [&](const char* from, const char* to, const char* format = "LRFI") {
        return refusal(replaced(RoadFile{.format = format}.bytes(), from, to));
    };
    EXPECT_THAT(changed("END_U = 10", "END_U = 5"), says("goes on after", "6 cross sections"));
    EXPECT_THAT(changed("END_U = 10", "END_U = 5", "KRBI"), says("goes on after"));
    EXPECT_THAT(changed("END_U = 10", "END_U = 9e8"), says("a.crg:6", "over the limit"));
    EXPECT_THAT(changed("increment = 1", "increment = 0"), says("a.crg:5", "not positive"));
    EXPECT_THAT(changed("increment = 1", "increment = 1,5"), says("a.crg:5", "not a number"));
    EXPECT_THAT(changed("v_left = 1", "v_left = 1\nlong_section_v_increment = 2"), says("do not reach"));
    EXPECT_THAT(changed("section 3,", "section 2,"), says("long section 3 is missing"));
    EXPECT_THAT(changed("section 3,m", "section 3,mm"), says("unit"));
    EXPECT_THAT(changed("D:long section 5,m\n", ""), says("does not have 4 values"));
    EXPECT_THAT(changed("LRFI", "ABCD"), says("not a data format"));
    EXPECT_THAT(changed("0.900000", "0.9x0000"), says("a.crg:22", "0.9x0000"));
    EXPECT_THAT(changed("MODS\n", "MODS\nscale_widht = 2\n"), says("Did you mean scale_width?"));
    EXPECT_THAT(changed("MODS\n", "MODS\nscale_width = -2\n"), says("scale_width cannot be -2"));
    EXPECT_THAT(changed("MODS\n", "OPTS\nborder_mode_u = 5\n"), says("from 0 to 4"));
    EXPECT_THAT(refusal(RoadFile{.z = [](double, double) { return missing; }}.bytes()), says("every height"));
    EXPECT_THAT(refusal(RoadFile{.format = "KRBI", .z = [](double, double) { return 1e30; }}.bytes()),
                says("cross section 1 has 1e+30 as its height"));
}

} // namespace
} // namespace driveloop
