#include "tests/fuzz/target.h"
#include "tests/support/bad_input.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace driveloop::fuzz {

void PrintTo(const Target& target, std::ostream* out) {
    *out << target.name;
}

namespace {

class FuzzTarget : public testing::TestWithParam<Target> {};

TEST_P(FuzzTarget, AcceptsItsSeeds) {
    const std::vector<std::string> seeds = GetParam().seeds();
    EXPECT_FALSE(seeds.empty());
    for (const std::string& seed : seeds) {
        EXPECT_EQ(refusal_of([&] { GetParam().run(seed); }), "nothing was refused") << seed.substr(0, 200);
    }
}

// With DRIVELOOP_CORPORA, all that the fuzzer has kept goes through this compiler's code too.
TEST_P(FuzzTarget, RaisesNothingButBadInput) {
    std::vector<std::string> inputs = GetParam().seeds();
    for (std::string& input : inputs) {
        input.resize(input.size() * 2 / 3);
    }
    if (const char* folder = std::getenv("DRIVELOOP_CORPORA")) {
        for (const auto& file :
             std::filesystem::directory_iterator(folder + ('/' + GetParam().name) + "/corpus")) {
            inputs.push_back((std::ostringstream() << std::ifstream(file.path()).rdbuf()).str());
        }
    }
    for (const std::string& input : inputs) {
        EXPECT_NO_THROW(refusal_of([&] { GetParam().run(input); })) << input;
    }
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget, testing::ValuesIn(all_targets()),
                         testing::PrintToStringParamName());

TEST(FuzzInput, NoNameLeadsOutOfTheScratchFolder) {
    const Parts parts = unpack("==> ../a <==\nx\n==> /b <==\ny\n==> .. <==\n\n==> c.csv <==\n1\n2");
    ASSERT_EQ(parts.size(), 1U);
    EXPECT_EQ(parts[0].name, "c.csv");
    EXPECT_EQ(parts[0].bytes, "1\n2");
}

} // namespace
} // namespace driveloop::fuzz
