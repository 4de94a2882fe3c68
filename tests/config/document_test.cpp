#include "config/reader/setup.h"
#include "tests/support/bad_input.h"
#include "tests/support/scratch_folder.h"

#include <functional>
#include <numbers>

namespace driveloop {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Reader = std::function<void(const Section&)>;

std::string refusal(const Document& document, const Reader& read) {
    read(document.root());
    return refusal_of([&] { document.finish(); });
}

std::string refusal(const std::string& text, const Reader& read) {
    return refusal(Document::parse(text, "v.toml"), read);
}

Columns curve_of(const Section& section) {
    return section.table("curve",
                         {{"speed", Quantity::angular_speed}, {"torque", Quantity::torque, not_negative}});
}

TEST(Document, ReadsEveryTypeOfValue) {
    const Document document = Document::parse(R"(
        kind = "vehicle"
        version = 1
        description = "Any text"
        mass = "1.5 t"
        gears = 6
        abs = false
        drive = "Rear"
        at = [1, "20 cm", -0.5]
        tags = "one"
        [payload.zebra]
        [payload.ant])",
                                              "v.toml");
    const Section root = document.root();
    EXPECT_EQ(root.value("mass", Quantity::mass), 1500);
    EXPECT_EQ(root.value_or("length", 4, Quantity::length), 4);
    EXPECT_EQ(root.whole("gears"), 6);
    EXPECT_FALSE(root.flag_or("abs", true));
    EXPECT_EQ(root.choice("drive", {"front", "rear"}), 1U);
    EXPECT_THAT(root.values("at", Quantity::length, any_value, 3), ElementsAre(1, 0.2, -0.5));
    EXPECT_THAT(root.texts("tags"), ElementsAre("one"));
    EXPECT_THAT(root.section("payload").keys(), ElementsAre("zebra", "ant"));
    EXPECT_EQ(root.section("payload").section("zebra").origin("mass").line, 11);
    EXPECT_TRUE(root.section("payload").section("ant").keys().empty());
    EXPECT_NO_THROW(document.finish());
}

TEST(Document, ReportsAllProblemsInTheOrderOfTheFile) {
    const std::string message =
        refusal("gears = 2.5\nlock = 35\nmass = -1\nsize = nan\nat = [1, 2]\n", [](const Section& root) {
            EXPECT_EQ(root.values("at", Quantity::length, any_value, 3).size(), 3U);
            std::ignore = root.value("size", Quantity::length);
            EXPECT_GT(root.value("mass", Quantity::mass, positive), 0);
            std::ignore = root.value("lock", Quantity::angle);
            std::ignore = root.whole("gears");
            std::ignore = root.text("name");
        });
    EXPECT_THAT(message, testing::ContainsRegex(":1: gears.*whole.*name is missing.*:2: lock.*35 deg.*:3: "
                                                "mass.*above 0 kg.*:4: size.*finite.*:5: at.*3 values"));
}

TEST(Document, AnUnknownKeyIsOneErrorWithASuggestion) {
    const Reader read = [](const Section& root) {
        std::ignore = root.section("body").value("mass", Quantity::mass);
        std::ignore = root.has("spare");
    };
    EXPECT_EQ(refusal("[body]\nmas = 1", read),
              "v.toml:2: unknown key \"body.mas\"\n    Did you mean body.mass?");
    EXPECT_EQ(refusal("[bodi]\nmass = 1", read), "v.toml:1: unknown key \"bodi\"\n    Did you mean body?");
    EXPECT_THAT(refusal("mass = 1", read), says("v.toml:1:", "Did you mean body.mass?"));
    EXPECT_THAT(refusal("spare = 1\nbody.mass = 1", read), says("v.toml:1:", "no effect"));
    EXPECT_THAT(refusal("[body]\nmass = 1\nextends = 'car'", read), says("v.toml:3:", "top of a file"));
    EXPECT_THAT(refusal("\n[[body]]\nmass = 1", read),
                testing::AllOf(says("v.toml:2:", "[body.1]"), Not(HasSubstr("missing"))));
}

TEST(Document, WhatStopsAllReadingIsRefusedAtOnce) {
    const auto parsing = [](const std::string& text) {
        return refusal_of([&] { Document::parse(text, "v.toml", FileKind::vehicle); });
    };
    EXPECT_THAT(parsing("\nmass = 1500 kg # laden"), says("v.toml:2:", "mass = \"1500 kg\""));
    EXPECT_THAT(parsing("mass = “1500 kg”"), says("v.toml:1:", "straight quotes"));
    EXPECT_THAT(parsing("kind = 'ground'"), says("v.toml:1:", "a ground file", "a vehicle is needed"));
    EXPECT_THAT(parsing("version = 2"), says("v.toml:1:", "newer Driveloop"));
    EXPECT_THAT(parsing("remove = 'a'"), says("v.toml:1:", "nothing is extended"));
    std::string deep;
    for (int level = 0; level < 100000; ++level) {
        deep += "a.";
    }
    EXPECT_THAT(parsing(deep + "a = 1"), says("v.toml:1:", "nested"));
    std::string wide;
    for (int key = 0; key < 5000; ++key) {
        wide += std::to_string(key) + " = 1\n";
    }
    EXPECT_THAT(parsing(wide), says("v.toml:1:", "4096 keys"));
}

TEST(Document, ATableIsInlineOrACsvFile) {
    const ScratchFolder folder;
    folder.write("named.csv", "Torque [kNm];note;Engine speed [rpm]\n0,1;idle;0\n0,25;;30\n");
    folder.write("ordered.csv", "n_rpm,M [Nm]\n0,100\n30,250\n");
    for (const std::string value :
         {R"([[0, 100], ["30 rpm", "0.25 kNm"]])", R"([["1/min", "Nm"], [0, 100], [30, 250]])", "'named.csv'",
          "'ordered.csv'"}) {
        const Document document = Document::load(folder.write("v.toml", "curve = " + value));
        EXPECT_THAT(curve_of(document.root()),
                    ElementsAre(ElementsAre(0, DoubleEq(std::numbers::pi)), ElementsAre(100, 250)))
            << value;
        EXPECT_NO_THROW(document.finish());
    }
}

TEST(Document, ABadTableIsRefusedAtItsRow) {
    const ScratchFolder folder;
    const auto of_csv = [&](const std::string& text) {
        return refusal("curve = '" + folder.write("c.csv", text) + "'", curve_of);
    };
    EXPECT_THAT(refusal("curve = [['rpm', 'Nm'],\n[900, 1],\n[800, 1],\n[950, 1]]", curve_of),
                says("v.toml:3:", "800 rpm follows 900 rpm", "Sort"));
    EXPECT_THAT(refusal("curve = [[0, 1],\n[800, 1]]", curve_of), says("v.toml:2:", "ambiguous"));
    EXPECT_THAT(refusal("curve = [[0, 1],\n[0, 1,5]]", curve_of), says("v.toml:2:", "2 values"));
    EXPECT_THAT(refusal("curve = [[0, 1]]", curve_of), says("v.toml:1:", "two rows"));
    EXPECT_THAT(refusal("\ncurve = 'absent.csv'", curve_of), says("v.toml:2:", "absent.csv", "No such file"));
    EXPECT_THAT(of_csv("speed [rpm],torque\n9,1\n\n9,1\n"), says("c.csv:4:", "not sorted"));
    EXPECT_THAT(of_csv("speed [rpm],torque\n1,1\n2,-1\n"), says("c.csv:3:", "at least 0"));
    EXPECT_THAT(of_csv("speed,torque\n1,1\n2,1\n"), says("c.csv:2:", "ambiguous"));
    EXPECT_THAT(of_csv("torque,n\n1,1\n2,1\n"), says("c.csv:1:", "not clear"));
}

/// A library of shipped files of its own, so that the machinery is tested apart from any real vehicle.
class Loading : public testing::Test {
protected:
    Loading() {
        setenv("DRIVELOOP_DATA", folder.path("").c_str(), 1);
        folder.write(
            "vehicles/car.toml",
            "mass = 1000\ncurve = 'car.csv'\n[axle.1]\nrate = 1\ntrack = 2\n[abs]\nenabled = true\n");
        folder.write("vehicles/car.csv", "# \"Bench\" \\ 20 °C\nspeed [rpm]\ttorque\n800\t0.1\n6000\t200\n");
        folder.write("vehicles/truck.toml", "mass = 9000\n");
        folder.write("grounds/flat.toml", "friction = 1\n");
    }
    ~Loading() override { unsetenv("DRIVELOOP_DATA"); }

    static double mass_of(const Document& document) {
        return document.root().section("vehicle").value("mass", Quantity::mass);
    }

    static void read_car(const Section& root) {
        const Section car = root.section("vehicle");
        std::ignore =
            car.value("mass", Quantity::mass) + root.section("ground").value("friction", Quantity::number);
        std::ignore =
            car.section("axle").section("1").whole("rate") + car.section("axle").section("1").whole("track");
        std::ignore = car.section("abs").flag_or("enabled", true);
        curve_of(car);
    }

    ScratchFolder folder;
};

TEST_F(Loading, ExtendsMergesKeyByKeyAndRemoves) {
    folder.write("mine/base.toml", "extends = 'car'\nremove = ['abs']\n[axle.1]\nrate = 5\n");
    const Document document =
        load_setup({.vehicle = folder.write("mine/sub/v.toml", "extends = '../base.toml'\nmass = 1200\n")});
    const Section vehicle = document.root().section("vehicle");
    EXPECT_EQ(mass_of(document), 1200);
    EXPECT_EQ(vehicle.section("axle").section("1").whole("rate"), 5);
    EXPECT_EQ(vehicle.section("axle").section("1").whole("track"), 2);
    EXPECT_THAT(vehicle.section("axle").section("1").origin("track").file, testing::EndsWith("car.toml"));
    EXPECT_FALSE(vehicle.has("abs"));
    EXPECT_THAT(curve_of(vehicle)[1], ElementsAre(0.1, 200));
    EXPECT_EQ(document.files().size(), 5U);
}

TEST_F(Loading, WhatCannotBeFoundOrResolvedIsRefused) {
    const auto loading = [](const SetupRequest& request) { return refusal_of([&] { load_setup(request); }); };
    folder.write("b.toml", "\nextends = './a.toml'");
    EXPECT_THAT(loading({.vehicle = folder.write("a.toml", "extends = 'b.toml'")}),
                says("b.toml:2:", "circle"));
    EXPECT_THAT(loading({.vehicle = folder.write("a.toml", "extends = 'car'\nremove = 'axle.1.rat'")}),
                says("a.toml:2:", "Did you mean rate"));
    EXPECT_THAT(loading({.vehicle = "truk", .ground = "ice"}),
                says("--vehicle:", "Did you mean truck?", "car, truck", "--ground:", "flat"));
    EXPECT_THAT(loading({.ground = folder.write("g.toml", "# nothing\n")}), says("g.toml:", "no settings"));
    EXPECT_THAT(loading({.overrides = {"speed"}}), says("--set", "KEY=VALUE"));
    EXPECT_THAT(loading({.overrides = {"vehicle.mass.1=3"}}), says("--set", "has no keys"));
}

TEST_F(Loading, FlagsOverrideTheScenarioAndSetOverridesAll) {
    const std::string scenario =
        folder.write("s.toml", "[vehicle]\nextends = 'car'\nmass = 1100\n[start]\nspeed = 5\n");
    EXPECT_EQ(mass_of(load_setup({})), 1000);
    EXPECT_EQ(mass_of(load_setup({.scenario = scenario})), 1100);
    EXPECT_EQ(mass_of(load_setup({.scenario = scenario, .vehicle = "truck"})), 9000);
    EXPECT_EQ(mass_of(load_setup({.scenario = scenario, .overrides = {"vehicle=truck"}})), 9000);
    EXPECT_EQ(mass_of(load_setup({.scenario = scenario,
                                  .vehicle = "truck",
                                  .overrides = {"vehicle.mass=1", "vehicle.mass=12 t"}})),
              12000);

    const Document other =
        load_setup({.scenario = folder.write("t.toml", "extends = 's.toml'\nvehicle = 'truck'\n")});
    EXPECT_THAT(other.root().section("vehicle").keys(), ElementsAre("mass"));
    EXPECT_EQ(other.root().section("start").value("speed", Quantity::speed), 5);
}

TEST_F(Loading, SetTakesValuesWithoutInnerQuotes) {
    const Document document =
        load_setup({.overrides = {"vehicle.abs.enabled=false", "vehicle.remove=axle", "x.at=[1 m, 20 cm,3]",
                                  "x.name=007", "x.curve=[[rad/s, Nm], [1, 2], [3, 4]]", "x.pair=1,2"}});
    const Section x = document.root().section("x");
    EXPECT_FALSE(document.root().section("vehicle").section("abs").flag_or("enabled", true));
    EXPECT_FALSE(document.root().section("vehicle").has("axle"));
    EXPECT_THAT(x.values("at", Quantity::length), ElementsAre(1, 0.2, 3));
    EXPECT_EQ(x.text("name"), "007");
    EXPECT_THAT(curve_of(x), ElementsAre(ElementsAre(1, 3), ElementsAre(2, 4)));
    EXPECT_EQ(x.problem_count(), 0U);
    std::ignore = x.values("pair", Quantity::number);
    EXPECT_EQ(x.problem_count(), 1U);
}

TEST_F(Loading, AMistypedSetSuggestsTheWholeKey) {
    for (const auto& [typed, meant] :
         std::vector<std::pair<std::string, std::string>>{{"mass", "vehicle.mass"},
                                                          {"vehicle.rate", "vehicle.axle.1.rate"},
                                                          {"friction", "ground.friction"},
                                                          {"abs.enabled", "vehicle.abs.enabled"},
                                                          {"abs.enable", "vehicle.abs.enabled"},
                                                          {"axle.1.rate", "vehicle.axle.1.rate"},
                                                          {"vehicel.mass", "vehicle.mass"}}) {
        EXPECT_THAT(refusal(load_setup({.overrides = {typed + "=1"}}), read_car),
                    says("--set: unknown key \"" + typed, "Did you mean " + meant + "?"));
    }
}

TEST_F(Loading, TheResolvedTextStandsAloneAndKeepsEveryBit) {
    const Document first = load_setup(
        {.vehicle = folder.write(
             "v.toml", "extends = 'car'\nmass = 0.30000000000000004\n[axle.\"mid one\"]\n[axle.0]\n"),
         .overrides = {"vehicle.axle.note=a \"b\"", "vehicle.huge=1e+100"}});
    const Columns curve = curve_of(first.root().section("vehicle"));
    const std::string text = first.to_toml();
    std::filesystem::remove_all(folder.path("vehicles"));

    const Document second = Document::parse(text, "recording");
    const Section vehicle = second.root().section("vehicle");
    EXPECT_EQ(mass_of(second), 0.1 + 0.2);
    EXPECT_EQ(vehicle.value("huge", Quantity::number), 1e100);
    EXPECT_EQ(curve_of(vehicle), curve);
    EXPECT_EQ(vehicle.section("axle").text("note"), "a \"b\"");
    EXPECT_THAT(vehicle.section("axle").keys(), ElementsAre("note", "1", "mid one", "0"));
    EXPECT_EQ(vehicle.keys(), first.root().section("vehicle").keys());
    EXPECT_EQ(second.to_toml(), text);
}

} // namespace
} // namespace driveloop
