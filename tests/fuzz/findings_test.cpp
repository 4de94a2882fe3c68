// Each input here once crashed, hung, or did what C++ leaves undefined.

#include "io/text/strings.h"
#include "tests/fuzz/targets/parsers.h"
#include "tests/support/bad_input.h"

namespace driveloop::fuzz {
namespace {

constexpr const char* accepted = "nothing was refused";

std::string answer(void (*feed)(const Parts&), const Parts& parts) {
    return refusal_of([&] { feed(parts); });
}

std::string settings(const std::string& text) {
    return answer(read_settings, {{"a.toml", text}});
}

/// A sound journal with one thing changed.
std::string journal(const std::string& from, const std::string& to) {
    const std::string sound = typed_seeds().back().front().bytes;
    return answer(read_typed, {{"journal", replaced(sound, from, to)}});
}

TEST(Finding, AJournalsCountsAreWholeAndInRange) {
    EXPECT_THAT(journal(R"("attempts":0)", R"("attempts":1e12)"), says("journal:1", "damaged"));
    EXPECT_THAT(journal(R"("number":1)", R"("number":-1e30)"), says("journal:1", "damaged"));
    EXPECT_THAT(journal(R"("count":1)", R"("count":1e30)"), says("journal:1", "damaged"));
}

TEST(Finding, ADamagedRunWithALongNameIsFreedOnce) {
    const std::string named = R"("suite":"a name too long to lie within the string","fingerprint":0,"x")";
    const std::string line =
        replaced(typed_seeds().back().front().bytes, R"("fingerprint":""})", R"("y":0})");
    EXPECT_THAT(answer(read_typed, {{"journal", replaced(line, R"("suite")", named)}}), says("damaged"));
}

TEST(Finding, TheStationCastsNoNumberThatDoesNotFit) {
    EXPECT_THAT(answer(ask_station, {{"station", R"({"version":1e30})"}}), says("version 1"));
    EXPECT_THAT(answer(ask_station, {{"station", R"({"after":1e30})"}}), says("not a whole number"));
}

// It read past the surfaces, which shows under the sanitizers.
TEST(Finding, ARoadFollowsGroundThatHasASurfaceOfItsOwn) {
    EXPECT_EQ(
        settings(
            "hills.land = { length = 200, width = 200, height = 2, wavelength = 50, surface = 'earth' }\n"
            "road.a.points = [[0, 0], [50, 0]]"),
        accepted);
}

TEST(Finding, ATablesRowsAreNeitherTooCloseNorTooFarApartToDivideBy) {
    EXPECT_THAT(settings("pedals.brake_to_retarder = [[0, 0], [1e-320, 0]]"), says("Sort the rows"));
    EXPECT_THAT(settings("extends = 'truck'\nengine.full_load = [[0, 0], ['1e308 rad/s', 1]]"),
                says("too large"));
    const auto losses = [](const std::string& rows) {
        return answer(read_vecto_file, {{"a.vrlm", "n,M\n" + rows}});
    };
    EXPECT_THAT(losses("0,1\n1e-300,2\n"), says("only one"));
    EXPECT_THAT(losses("0,1\n1e300,2\n"), says("a.vrlm:3", "too large"));
}

// Its steering is -1.4e308, at a scale of 0.1.
TEST(Finding, APacketsNumberDoesNotOverflowAsItIsScaled) {
    const std::vector<std::uint8_t> packet{0xAA, 0, 0, 0, 0, 0, 0, 0, 0xE9, 0xFF, 0, 0, 0, 0, 0, 0xE9 ^ 0xFF};
    EXPECT_NO_THROW(hear_datagrams({Part::of("binary", packet)}));
}

// libtiff gives a null pointer for it, which shows under the sanitizers.
TEST(Finding, ATiffsNoDataTagMayBeEmpty) {
    const Parts tiff = files_in("tests/fuzz/seeds/rasters", "empty_no_data.tif").at(0);
    EXPECT_EQ(answer(read_terrain, tiff), accepted);
}

TEST(Finding, MinusZeroIsReadBackAsItWasRead) {
    EXPECT_EQ(answer(read_typed, {{"toml", "a = -0e6"}}), accepted);
}

} // namespace
} // namespace driveloop::fuzz
