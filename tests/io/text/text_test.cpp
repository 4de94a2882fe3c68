#include "io/text/csv_table.h"
#include "io/text/units.h"
#include "tests/support/bad_input.h"
#include "tests/support/scratch_folder.h"

#include <tuple>

namespace driveloop {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

// Factors from NIST Special Publication 811, appendix B, which gives seven digits.
TEST(Units, ConvertAsTheStandardSays) {
    using enum Quantity;
    const std::vector<std::tuple<const char*, Quantity, double>> cases{
        {"1 rpm", angular_speed, 0.1047198},
        {"1 1/min", angular_speed, 0.1047198},
        {"1 min-1", angular_speed, 0.1047198},
        {"1 r/min", angular_speed, 0.1047198},
        {"1 RPM", angular_speed, 0.1047198},
        {"1 °/s", angular_speed, 0.01745329},
        {"1°", angle, 0.01745329},
        {"1 lb", mass, 0.4535924},
        {"1 lb", force, 4.448222},
        {"1 g", acceleration, 9.80665},
        {"1 g", mass, 0.001},
        {"1 mph", speed, 0.44704},
        {"1 Km/H", speed, 0.2777778},
        {"1 lb-ft", torque, 1.355818},
        {"1 hp", power, 745.6999},
        {"1 PS", power, 735.4988},
        {"1 psi", pressure, 6894.757},
        {"1 lbf/in", stiffness, 175.1268},
        {"1 lb ft2", inertia, 0.04214011},
        {"1 slug·ft²", inertia, 1.355818},
        {"1 Nm/deg", angular_stiffness, 57.29578},
        {"1 Nms/rad", angular_damping, 1},
        {"1 kNs/m", damping, 1000},
        {"1 N/(m/s)", damping, 1},
        {"1 kg m^2", inertia, 1},
        {"1 kgm²", inertia, 1},
        {"1 N·m", torque, 1},
        {"1 N*m", torque, 1},
        {"1 N.m", torque, 1},
        {"1Nm", torque, 1},
        {"20 °C", temperature, 293.15},
        {"212 degF", temperature, 373.15},
        {"1 kJ/°C", heat_capacity, 1000},
        {"60 L/min", volume_flow, 0.001},
        {"360 g/kWh", specific_fuel_use, 1e-7},
        {"1 lb/ft3", density, 16.01846},
        {"6 %", number, 0.06},
        {"1 MPa/s", pressure_rate, 1e6},
    };
    for (const auto& [text, quantity, si] : cases) {
        EXPECT_NEAR(parse_quantity(text, quantity, {}), si, 5e-7 * si) << text;
    }
    EXPECT_EQ(parse_quantity("90 km/h", speed, {}), 25);
    EXPECT_EQ(parse_quantity("0.1 ms", time, {}), 0.0001);
}

TEST(Units, EveryQuantityTakesItsSiUnit) {
    for (int i = 0; i <= static_cast<int>(Quantity::specific_fuel_use); ++i) {
        const auto quantity = static_cast<Quantity>(i);
        EXPECT_EQ(parse_quantity("3 " + std::string(si_unit(quantity)), quantity, {}), 3) << i;
    }
}

TEST(Units, RefusalsNameTheCure) {
    const auto refusal = [](const char* text, Quantity quantity) {
        return refusal_of([&] { parse_quantity(text, quantity, {"a.toml", 7}); });
    };
    EXPECT_THAT(refusal("5 m", Quantity::mass), says("a.toml:7:", "a length", "kg, t, g, lb"));
    EXPECT_THAT(refusal("5 Nm/deg", Quantity::torque), says("angular stiffness", "kNm"));
    EXPECT_THAT(refusal("5 mW", Quantity::power), says("\"mW\" is not a unit", "kW"));
    EXPECT_THAT(refusal("35", Quantity::angle), says("ambiguous", "35 deg", "35 rad"));
    EXPECT_THAT(refusal("800", Quantity::angular_speed), says("ambiguous", "800 rpm"));
    EXPECT_THAT(refusal("5,200 lb", Quantity::mass), says("ambiguous", "5.2000 or 5200"));
    for (const char* text :
         {"nan", "inf kg", "", "1e999 kg", "1e308 t", "1.2.3 kg", "1,23,4 kg", "5 5 kg", "2 1"}) {
        EXPECT_THAT(refusal(text, Quantity::mass), testing::StartsWith("a.toml:7:")) << text;
    }
    for (const char* text : {"0.02-", "2- %", "2 1"}) {
        EXPECT_THAT(refusal(text, Quantity::number), says("a.toml:7:", "not a number")) << text;
    }
    EXPECT_EQ(parse_quantity("0", Quantity::angle, {}), 0);
}

TEST(Units, NumbersAreReadAsPeopleWriteThem) {
    for (const char* text :
         {"1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1'234.5", "+1.2345E3", "1,2345e+03"}) {
        EXPECT_EQ(parse_quantity(text + " kg"s, Quantity::mass, {}), 1234.5) << text;
    }
    EXPECT_EQ(parse_quantity("−.5", Quantity::number, {}), -0.5);
    EXPECT_EQ(parse_quantity("0,125", Quantity::number, {}), 0.125);
    EXPECT_EQ(parse_quantity("1,250,000", Quantity::number, {}), 1250000);
}

TEST(TextFile, DecodesWhatEditorsSave) {
    for (const std::string& bytes :
         {"a°\n€"s, "\xEF\xBB\xBF"s + "a°\r\n€", "a\xB0\r\x80"s, "\xFF\xFE"s + "a\0\xB0\0\n\0\xAC\x20"s,
          "\xFE\xFF\0a\0\xB0\0\n\x20\xAC"s, "a\0\xB0\0\n\0\xAC\x20"s}) {
        EXPECT_EQ(decode_text("f", bytes).text, "a°\n€");
    }
}

TEST(TextFile, RefusesWhatIsNotTextOrTooLarge) {
    const ScratchFolder folder;
    EXPECT_THAT(refusal_of([] { decode_text("f", "PK\x03\x04"); }), says("workbook", "CSV"));
    EXPECT_THAT(refusal_of([] { decode_text("f", "ELF\0\1"s); }), says("not a text file", "UTF-8"));
    EXPECT_THAT(refusal_of([&] { read_text_file(folder.path("x"), mebibyte); }), says("/x:", "No such file"));
    EXPECT_THAT(refusal_of([&] { read_text_file(folder.path(""), mebibyte); }),
                says("cannot be read", "directory"));
    const std::string large = folder.write("large", std::string(mebibyte + 1, 'a'));
    EXPECT_THAT(refusal_of([&] { read_text_file(large, mebibyte); }), says("/large:", "limit of 1 MiB"));
}

std::vector<double> speeds_in(const std::string& bytes) {
    const CsvTable table(decode_text("f.csv", bytes));
    Problems problems;
    auto speeds =
        table.values(table.find({"speed"}).value_or(CsvColumn{.index = 99}), Quantity::speed, problems);
    problems.throw_if_any();
    return speeds;
}

TEST(CsvTable, ReadsOneTableHoweverItIsSaved) {
    for (const char* bytes : {
             "time,speed\n0,2.5\n1,25",
             "\xEF\xBB\xBFTIME;SPEED\r\n0;2,5\r\n1;25\r\n",
             "time\tspeed\r0\t2,5\r1\t25\r",
             "sep=:\ntime:speed\n0:2.5\n1:25\n",
             "\"time\",\"speed\"\n\"0\",\"2,5\"\n\"1\",\"25\"\n",
             "Run 4; wet, cold\nRate,100\n,\n\ntime , speed,,\n0 , 2.5,,\n,,,\n# pause\n1,25,,\n\n",
             "# time,speed\n0,2.5\n1,25\n",
             "time,note,speed\n0,\"two\nlines, \"\"quoted\"\"\",2.5\n1,17\" rim,25\n",
             "t,Speed [km/h]\n0,9\n1,90\n",
             "t,Speed (km/h)\n0,9\n1,90\n",
             "t,speed_kmh\n0,9\n1,90\n",
             "t;speed in km/h\n0;9\n1;90\n",
             "t,speed / km/h\n0,9\n1,90\n",
             "t,speed\ns,km/h\n0,9\n1,90\n",
             "t,speed\n[s],[km/h]\n0,9\n1,90\n",
             "t,speed\n0,9 km/h\n1,25\n",
             "t;speed [mm/s]\n0,5;2.500\n1;25.000\n",
         }) {
        EXPECT_THAT(speeds_in(bytes), ElementsAre(2.5, 25)) << bytes;
    }
}

TEST(CsvTable, AConditionInAHeadingIsNotItsUnit) {
    EXPECT_EQ(CsvTable({"f.csv", "ratio,torque at 1000 rpm\n0,5\n"}).columns().back().unit, "");
}

TEST(CsvTable, NamesTheLineAndTheCause) {
    const auto refusal = [](const char* bytes) { return refusal_of([&] { speeds_in(bytes); }); };
    EXPECT_THAT(refusal("t;speed\n0;1.234\n"), says("f.csv:2:", "ambiguous"));
    EXPECT_THAT(refusal("t,speed\n0,\"1,234\"\n"), says("f.csv:2:", "ambiguous"));
    EXPECT_THAT(refusal("t,speed\n0,1\n1,2,5\n"), says("f.csv:3:", "3 cells", "semicolons"));
    EXPECT_THAT(refusal("t,speed\n\n0,fast\n1,\n2,NaN\n"),
                says("f.csv:3:", "\"fast\"", "f.csv:4:", "no value", "f.csv:5:"));
    EXPECT_THAT(refusal("t,speed\n0,1\n#N/A,#N/A\n"), says("f.csv:3:", "#N/A"));
    EXPECT_THAT(refusal("title\nt,speed [kg]\n0,1\n"), says("f.csv:2:", "km/h"));
    EXPECT_THAT(refusal("t,speed,Speed\n0,1,2\n"), says("f.csv:1:", "both give speed"));
    EXPECT_THAT(refusal("0,1\n1,2\n"), says("f.csv:1:", "no header"));
    EXPECT_THAT(refusal("\n"), says("f.csv", "empty"));
}

} // namespace
} // namespace driveloop
