// fuzz TARGET FOLDER SECONDS [libFuzzer's arguments]
// Puts the target's seeds in FOLDER/corpus, and runs for so many seconds of processor time.

#include "config/reader/installation.h"
#include "io/text/problems.h"
#include "tests/fuzz/engine/confinement.h"
#include "tests/fuzz/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace driveloop::fuzz {
namespace {

constexpr double longest_input_time = 5; // s

struct Run {
    Target target;
    double end = 0; ///< s
};

Run& run() {
    static Run only;
    return only;
}

/// In s. A busy host neither shortens the run nor makes an input seem slow.
double processor_time() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void prepare(const Target& target, const std::string& folder, double seconds) {
    std::filesystem::create_directories(folder + "/corpus");
    std::vector<std::string> seeds = target.seeds();
    if (target.hints != nullptr) {
        std::ranges::transform(target.hints(), std::back_inserter(seeds), pack);
    }
    for (const std::string& seed : seeds) {
        std::ofstream(fmt::format("{}/corpus/seed_{:x}", folder, std::hash<std::string>()(seed))) << seed;
    }
    const std::string source = DRIVELOOP_SOURCE_DIR;
    // The sanitizers' reports need /usr, /proc and the program itself.
    confine({"/usr", "/proc", installed_folder(), source + "/config", source + "/tools"},
            {folder, scratch_folder()});
    run() = {target, processor_time() + seconds};
}

void try_input(std::string_view input) {
    const double start = processor_time();
    try {
        run().target.run(input);
    } catch (const BadInput& error) {
        require(!error.problems().empty(), "a refusal gives its cause");
    }
    const double end = processor_time();
    require(end - start < longest_input_time, "no input takes 5 s");
    if (end > run().end) {
        std::raise(SIGUSR1); // libFuzzer then ends in good order
    }
}

} // namespace
} // namespace driveloop::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    using namespace driveloop::fuzz;
    const std::span words(*argv, static_cast<std::size_t>(*argc));
    const std::vector<Target> targets = all_targets();
    const auto target = std::ranges::find(targets, words.size() > 3 ? words[1] : "", &Target::name);
    if (target == targets.end()) {
        for (const Target& each : targets) {
            fmt::print("{}\n", each.name);
        }
        std::exit(words.size() == 1 ? 0 : 2); // NOLINT(concurrency-mt-unsafe)
    }
    prepare(*target, words[2], std::stod(words[3]));
    words[3] = words[0];
    *argv += 3;
    *argc -= 3;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    driveloop::fuzz::try_input({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
