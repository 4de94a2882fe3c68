#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace driveloop {

enum class ExitStatus : std::uint8_t { done = 0, check_failed = 1, bad_input = 2, run_invalid = 3 };

/// Declares one command of the program. It keeps CLI11, which is slow to compile, to a single source file.
///
/// A name with dashes is a flag or option, and one without is positional. Targets must outlive the parse.
class Command {
public:
    Command(CLI::App& app, ExitStatus& status) : app_(&app), status_(&status) {}

    [[nodiscard]] Command subcommand(const std::string& name, const std::string& summary) const;

    void flag(const std::string& name, bool& target, const std::string& help) const;
    void option(const std::string& name, std::string& target, const std::string& help) const;
    /// An option that may be repeated, or a positional that takes all remaining words.
    void option(const std::string& name, std::vector<std::string>& target, const std::string& help) const;
    void require(const std::string& name) const;
    /// Text for the end of --help, such as an example.
    void footer(const std::string& text) const;

    /// What the command does. It reports bad input by throwing BadInput.
    void action(std::function<ExitStatus()> run) const;

private:
    CLI::App* app_;
    ExitStatus* status_;
};

/// Parses the arguments against the commands that `declare` adds, runs the one chosen, and gives the status.
int run_program(int argc, const char* const* argv, const std::function<void(const Command&)>& declare);

} // namespace driveloop
