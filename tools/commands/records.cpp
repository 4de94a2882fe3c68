#include "io/files/stored_file.h"
#include "io/text/problems.h"
#include "io/text/strings.h"
#include "tools/cli/command.h"
#include "tools/records/progress.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>

namespace driveloop {
namespace {

struct Options {
    std::string folder;
    std::string name;
    std::string csv;
    bool json = false;
    bool yes = false;

    [[nodiscard]] Records open(bool create = false) const {
        return {folder.empty() ? Records::usual_folder() : std::filesystem::path(folder), create};
    }
};

std::string counted(std::size_t attempts) {
    return fmt::format("{} attempt{}", attempts, attempts == 1 ? "" : "s");
}

void print_json(Records& records, std::optional<std::int64_t> trainee) {
    std::cout
        << to_json(records, trainee).dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace)
        << '\n';
}

ExitStatus list(const Options& options) {
    Records records = options.open();
    if (options.json) {
        print_json(records, std::nullopt);
        return ExitStatus::done;
    }
    fmt::print("Attempts  Lessons passed  Last attempt  Trainee\n");
    for (const Trainee& trainee : records.trainees()) {
        const std::vector<Attempt> attempts = records.attempts(trainee.id);
        fmt::print("{:>8}  {:>14}  {:<12}  {}\n", attempts.size(),
                   std::ranges::count_if(progress_of(attempts), &LessonProgress::passes),
                   attempts.empty() ? "" : attempts.back().began.substr(0, 10), trainee.name);
    }
    return ExitStatus::done;
}

ExitStatus show(const Options& options) {
    Records records = options.open();
    const Trainee trainee = records.trainee(options.name);
    if (options.json) {
        print_json(records, trainee.id);
        return ExitStatus::done;
    }
    const std::vector<Attempt> attempts = records.attempts(trainee.id);
    fmt::print("{}: {}\n", trainee.name, counted(attempts.size()));
    for (const LessonProgress& progress : progress_of(attempts)) {
        fmt::print("  {}: scores {}; passed {} of {}\n", progress.title, fmt::join(progress.scores, ", "),
                   progress.passes, progress.scores.size());
    }
    if (attempts.empty()) {
        return ExitStatus::done;
    }
    fmt::print("\nAttempt  Began (UTC)       Result        Score  Rewinds  Lesson\n");
    for (const Attempt& attempt : attempts) {
        const AttemptOutcome outcome = attempt.outcome.value_or(AttemptOutcome());
        fmt::print("{:>7}  {:<16}  {:<12}  {:>5}  {:>7}  {}, {}{}\n", attempt.id,
                   replaced(attempt.began.substr(0, 16), "T", " "), result_word(attempt),
                   outcome.score ? std::to_string(*outcome.score) : "", outcome.rewinds, attempt.title,
                   attempt.vehicle, attempt.script.empty() ? "" : " (scripted)");
    }
    fmt::print("\nThe last one's recording is {}\n", records.recording_of(attempts.back().id).string());
    return ExitStatus::done;
}

ExitStatus export_csv(const Options& options) {
    Records records = options.open();
    const std::vector<Attempt> attempts = records.attempts(
        options.name.empty() ? std::nullopt : std::optional(records.trainee(options.name).id));
    if (options.csv == "-") {
        if (!(std::cout << to_csv(attempts) << std::flush)) {
            throw std::runtime_error("standard output could not take the attempts");
        }
        return ExitStatus::done;
    }
    if (!lower_case(options.csv).ends_with(".csv")) {
        throw BadInput({"--csv"},
                       in_quotes(options.csv) + " does not end in .csv, and might be another kind of file",
                       "Name a file such as attempts.csv, or - for standard output.");
    }
    prepare_to_store(options.csv);
    store_file(options.csv, to_csv(attempts));
    fmt::print("Wrote {} to {}\n", counted(attempts.size()), options.csv);
    return ExitStatus::done;
}

ExitStatus remove_trainee(const Options& options) {
    Records records = options.open();
    const Trainee trainee = records.trainee(options.name);
    if (!options.yes) {
        throw BadInput({"driveloop records remove"},
                       fmt::format("this would remove {} and {} for good, with the recordings and debriefs",
                                   trainee.name, counted(records.attempts(trainee.id).size())),
                       "Add --yes to go ahead.");
    }
    fmt::print("Removed {} and {}\n", trainee.name, counted(records.remove_trainee(trainee.id)));
    return ExitStatus::done;
}

} // namespace

void declare_records(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command records =
        program.subcommand("records", "List, export and remove trainees and their attempts");
    const auto subcommand = [&](const char* name, const char* summary, bool of_trainee) {
        const Command command = records.subcommand(name, summary);
        if (of_trainee) {
            command.option("NAME", options->name, "The trainee");
            command.require("NAME");
        }
        command.option("--records", options->folder,
                       "The folder of records (default: ~/.local/share/driveloop/records)");
        return command;
    };

    const Command listing = subcommand("list", "Show every trainee", false);
    listing.flag("--json", options->json, "Print them as JSON, with every attempt");
    listing.action([options] { return list(*options); });

    const Command showing = subcommand("show", "Show a trainee's progress and attempts", true);
    showing.flag("--json", options->json, "Print them as JSON");
    showing.action([options] { return show(*options); });

    subcommand("add", "Add a trainee", true).action([options] {
        fmt::print("Added {}\n", options->open(true).add_trainee(options->name).name);
        return ExitStatus::done;
    });

    const Command exporting = subcommand("export", "Write a row of CSV for each attempt", false);
    exporting.option("--csv", options->csv, "The file to write; - is standard output");
    exporting.require("--csv");
    exporting.option("--trainee", options->name, "Only this trainee's");
    exporting.action([options] { return export_csv(*options); });

    const Command removing =
        subcommand("remove", "Remove a trainee, with every attempt, recording and debrief", true);
    removing.flag("--yes", options->yes, "Do it; without this it only says what would go");
    removing.action([options] { return remove_trainee(*options); });

    records.footer("Examples:\n"
                   "  driveloop records show \"Ada Byron\"\n"
                   "  driveloop records export --csv attempts.csv");
}

} // namespace driveloop
