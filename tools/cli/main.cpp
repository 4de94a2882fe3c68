#include "tools/cli/command.h"

int main(int argc, char** argv) {
    return driveloop::run_program(argc, argv, [](const driveloop::Command& /*program*/) {});
}
