// Commits the fault that FAULT names, for a sanitizer to find, and then becomes the real program.

#include <unistd.h>

#include <cstdlib>
#include <limits>
#include <string>
#include <thread>

int main(int argc, char** argv) {
    const char* named = std::getenv("FAULT");
    const std::string fault = named != nullptr ? named : "";
    volatile int count = std::numeric_limits<int>::max();
    if (fault == "overflow") {
        count = count + argc;
    } else if (fault == "race") {
        const std::jthread other([&] { count = 1; });
        count = 2;
    }
    const char* real = std::getenv("REAL_PROGRAM");
    const bool is_unit_test = std::string(argv[0]).ends_with("test_drivers");
    return is_unit_test || real == nullptr ? 0 : execv(real, argv);
}
