#include "tools/cli/command.h"

#include "io/text/problems.h"
#include "io/text/strings.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>

namespace driveloop {
namespace {

/// CLI11 says only that a command is required, or that a word was not expected. This names the slip.
void explain_unknown_word(CLI::App& program) {
    CLI::App* command = &program;
    std::string typed = program.get_name();
    while (!command->get_subcommands().empty() && command->remaining().empty()) {
        command = command->get_subcommands().front();
        typed += ' ' + command->get_name();
    }
    std::vector<std::string> known;
    for (const CLI::App* choice : command->get_subcommands({})) {
        known.push_back(choice->get_name());
    }
    const std::string help =
        known.empty() ? "See " + typed + " --help." : "The commands are: " + joined(known) + ".";
    const std::vector<std::string> words = command->remaining();
    if (words.empty()) {
        if (!known.empty()) {
            throw BadInput({typed}, "no command is given", help);
        }
        return;
    }
    const bool flag = words.front().starts_with('-');
    if (!flag && known.empty()) {
        throw BadInput({typed}, "the word " + in_quotes(words.front()) + " was not expected",
                       "Put quotes around a value that has a space in it. " + help);
    }
    if (flag) {
        known.clear();
        for (const CLI::Option* option : command->get_options()) {
            known.insert(known.end(), option->get_lnames().begin(), option->get_lnames().end());
        }
    }
    const std::string word = words.front().substr(0, words.front().find('='));
    const auto nearest = nearest_name(word.substr(std::min(word.find_first_not_of('-'), word.size())), known);
    throw BadInput({typed}, (flag ? "there is no flag " : "there is no command ") + in_quotes(word),
                   nearest ? (flag ? "Did you mean --" : "Did you mean ") + *nearest + "? " + help : help);
}

void parse(CLI::App& program, int argc, const char* const* argv) {
    try {
        program.parse(argc, argv);
    } catch (const CLI::RequiredError&) {
        explain_unknown_word(program);
        throw;
    } catch (const CLI::ExtrasError&) {
        explain_unknown_word(program);
        throw;
    }
}

} // namespace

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
    std::signal(SIGXFSZ, SIG_IGN); // a limit on a file's size is then an error like a full disk
    ExitStatus status = ExitStatus::done;
    CLI::App app("Driveloop: a real-time hardware-in-the-loop vehicle simulator", "driveloop");
    try {
        app.set_version_flag("--version", "driveloop " DRIVELOOP_VERSION);
        declare(Command(app, status));
        parse(app, argc, argv);
    } catch (const CLI::ParseError& error) {
        status = app.exit(error) == 0 ? ExitStatus::done : ExitStatus::bad_input;
    } catch (const BadInput& error) {
        std::cerr << error.what() << '\n';
        status = ExitStatus::bad_input;
    } catch (const std::exception& error) {
        std::cerr << "driveloop: " << error.what() << '\n';
        status = ExitStatus::run_invalid;
    }
    if (status == ExitStatus::done && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)) {
        std::cerr << "driveloop: standard output could not be written, so it is incomplete\n";
        status = ExitStatus::run_invalid;
    }
    return static_cast<int>(status);
}

} // namespace driveloop
