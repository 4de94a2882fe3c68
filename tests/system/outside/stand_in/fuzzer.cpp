// Takes the real fuzzer's arguments. Its one target overflows if FAULT is set.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <string>

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    if (*argc == 1) {
        std::puts("sums");
        std::exit(0); // NOLINT(concurrency-mt-unsafe)
    }
    static std::string few = "-runs=100";
    char** words = *argv;
    std::filesystem::create_directories(words[4]);
    words[1] = words[2] = words[3] = few.data();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* /*data*/, std::size_t /*size*/) {
    volatile int sum = std::numeric_limits<int>::max();
    sum = sum + (std::getenv("FAULT") != nullptr ? 1 : 0);
    return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
