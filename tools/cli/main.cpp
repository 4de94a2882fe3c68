#include "tools/cli/commands.h"

int main(int argc, char** argv) {
    return driveloop::run_program(argc, argv, driveloop::declare_commands);
}
