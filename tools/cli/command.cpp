#include "tools/cli/command.h"

#include "io/text/problems.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace driveloop {

Command Command::subcommand(const std::string& name, const std::string& summary) const {
    app_->require_subcommand(1);
    return {*app_->add_subcommand(name, summary), *status_};
}

void Command::flag(const std::string& name, bool& target, const std::string& help) const {
    app_->add_flag(name, target, help);
}

void Command::option(const std::string& name, std::string& target, const std::string& help) const {
    app_->add_option(name, target, help);
}

void Command::option(const std::string& name, std::vector<std::string>& target,
                     const std::string& help) const {
    // A repeated option takes one word each time, so that it cannot swallow a positional after it.
    app_->add_option(name, target, help)->allow_extra_args(!name.starts_with('-'));
}

void Command::require(const std::string& name) const {
    app_->get_option(name)->required();
}

void Command::footer(const std::string& text) const {
    app_->footer(text);
}

void Command::action(std::function<ExitStatus()> run) const {
    app_->callback([run = std::move(run), status = status_] { *status = run(); });
}

int run_program(int argc, const char* const* argv, const std::function<void(const Command&)>& declare) {
    ExitStatus status = ExitStatus::done;
    CLI::App app("Driveloop: a real-time hardware-in-the-loop vehicle simulator", "driveloop");
    try {
        app.set_version_flag("--version", "driveloop " DRIVELOOP_VERSION);
        declare(Command(app, status));
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        status = app.exit(error) == 0 ? ExitStatus::done : ExitStatus::bad_input;
    } catch (const BadInput& error) {
        std::cerr << error.what() << '\n';
        status = ExitStatus::bad_input;
    } catch (const std::exception& error) {
        std::cerr << "driveloop: " << error.what() << '\n';
        status = ExitStatus::run_invalid;
    }
    return static_cast<int>(status);
}

} // namespace driveloop
