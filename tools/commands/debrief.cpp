#include "tools/training/debrief.h"
#include "io/files/stored_file.h"
#include "io/recording/recorder.h"
#include "rt_core/world/model.h"
#include "tools/cli/command.h"
#include "tools/dashboard/dashboard.h"
#include "tools/report/report_paths.h"
#include "tools/run/output_paths.h"
#include "tools/training/lessons.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

struct Options {
    std::string recording, report, trainee;
    std::string rerun, rule, record;
    bool json = false;
};

void print(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json json_of(const RecordedLesson& recording, const Deduction& deduction, const Rerun& rerun) {
    return {{"rule", deduction.rule},
            {"change", rerun.change},
            {"avoided", rerun.avoided},
            {"sentence", rerun.sentence()},
            {"from", rerun.from},
            {"speed", rerun.speed},
            {"command", rerun_command(recording, deduction, rerun)}};
}

Json json_of(const RecordedLesson& recording, const Debrief& debrief, const std::string& report) {
    Json json{{"kind", "debrief"},
              {"version", 1},
              {"report", report},
              {"notices", debrief.notices},
              {"lesson", to_json(debrief.drive.result)},
              {"reference", debrief.reference ? to_json(debrief.reference->result) : Json()},
              {"rewinds", Json::array()},
              {"reruns", Json::array()}};
    const double step = recording.run().step;
    for (const Rewind& rewind : recording.rewinds()) {
        json["rewinds"].push_back({{"left_at", static_cast<double>(rewind.left_at) * step},
                                   {"back_to", static_cast<double>(rewind.back_to) * step}});
    }
    for (std::size_t i = 0; i < debrief.reruns.size(); ++i) {
        for (const Rerun& rerun : debrief.reruns[i]) {
            json["reruns"].push_back(json_of(recording, debrief.drive.result.deductions[i], rerun));
        }
    }
    return json;
}

void print_text(const RecordedLesson& recording, const Debrief& debrief, const std::string& report) {
    fmt::print("{}", to_text(debrief.drive.result));
    for (std::size_t i = 0; i < debrief.reruns.size(); ++i) {
        const Deduction& deduction = debrief.drive.result.deductions[i];
        const std::vector<const Rerun*> found = suggestions(debrief.reruns[i]);
        if (deduction.incident != Incident::none) {
            fmt::print("What would have avoided it: {}\n{}", deduction.title,
                       found.empty() ? "  No single change that was tried.\n" : "");
        }
        for (const Rerun* rerun : found) {
            fmt::print("  {}\n      {}\n", rerun->sentence(), rerun_command(recording, deduction, *rerun));
        }
    }
    for (const std::string& notice : debrief.notices) {
        fmt::print("Note: {}\n", notice);
    }
    fmt::print("Wrote {}\n", report);
}

ExitStatus write_debrief(const Options& options) {
    if (!options.record.empty() || !options.rule.empty()) {
        throw BadInput({options.rule.empty() ? "--record" : "--rule"}, "there is no rerun for it to act on",
                       "Add --rerun CHANGE, such as --rerun slower=5km/h.");
    }
    const RecordedLesson recording(options.recording);
    const std::string report =
        options.report.empty() ? std::filesystem::path(options.recording).replace_extension(".html").string()
                               : options.report;
    require_page_name(report);
    check_outputs({{"--report", report}}, {options.recording});
    const bool draws = can_draw();
    fmt::print(stderr, "{}", draws ? "Driving it again...\r" : "");
    const Debrief debrief = make_debrief(recording);
    store_file(report, debrief_html(recording, debrief, options.trainee));
    fmt::print(stderr, "{}", draws ? "\x1b[K" : "");
    options.json ? print(json_of(recording, debrief, report)) : print_text(recording, debrief, report);
    return ExitStatus::done;
}

const Deduction& choose_mishap(const LessonResult& result, const Options& options) {
    std::vector<std::string> names;
    for (const Deduction& deduction : result.deductions) {
        if (deduction.incident != Incident::none) {
            if (options.rule.empty() || options.rule == deduction.rule) {
                return deduction;
            }
            names.push_back(deduction.rule);
        }
    }
    if (names.empty()) {
        throw BadInput({options.recording}, "this drive had no rollover, collision or overrun to run again",
                       "Leave out --rerun.");
    }
    throw BadInput({"--rule"}, "this drive had no mishap under the rule " + in_quotes(options.rule),
                   "Give one of: " + joined(names) + ".");
}

ExitStatus run_again(const Options& options) {
    if (!options.report.empty()) {
        throw BadInput({"--report"}, "a single rerun writes no page", "Leave out --report, or --rerun.");
    }
    const RecordedLesson recording(options.recording);
    check_outputs({{"--record", options.record}}, {options.recording});
    const Debrief debrief = judge_recording(recording);
    const Deduction& deduction = choose_mishap(debrief.drive.result, options);
    Rerunner rerunner(recording, debrief.drive.trace, debrief.drive.result, deduction);
    const RerunChange change = rerunner.parse(options.rerun);

    std::optional<Recorder> recorder;
    if (!options.record.empty()) {
        recorder.emplace(RecorderSettings{options.record, recording.run().settings, recording.run().step},
                         recording.model().table);
    }
    const Rerun rerun = rerunner.run(change, recorder ? &*recorder : nullptr);
    if (const RecorderReport done = recorder ? recorder->close() : RecorderReport(); !done.complete()) {
        throw BadInput({options.record}, "the recording is incomplete: " + done.error,
                       "Record it elsewhere.");
    }
    if (options.json) {
        Json json{{"kind", "rerun"}, {"version", 1}, {"notices", debrief.notices}};
        json.update(json_of(recording, deduction, rerun));
        print(json);
    } else {
        fmt::print("{} at {:.1f} s, run again from {:.1f} s\n{}\n", deduction.title, deduction.times.front(),
                   rerun.from, rerun.sentence());
        for (const std::string& notice : debrief.notices) {
            fmt::print("Note: {}\n", notice);
        }
    }
    return rerun.avoided ? ExitStatus::done : ExitStatus::check_failed;
}

} // namespace

void declare_debrief(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command command = program.subcommand(
        "debrief", "Write a page on a recorded lesson: what went wrong, why, and what would help");
    command.option("FILE", options->recording, "The recording of a lesson");
    command.require("FILE");
    command.option("--report", options->report,
                   "The page to write (default: the recording's name, with .html)");
    command.option("--trainee", options->trainee, "The name to put on the page");
    command.option("--rerun", options->rerun,
                   "Only run a mishap again: slower=SPEED, earlier=TIME, full_pedal, mended, none, or a "
                   "lesson's change");
    command.option("--rule", options->rule, "The rule whose mishap --rerun takes (default: the first)");
    command.option("--record", options->record, "Record the rerun in this MCAP file");
    command.flag("--json", options->json, "Report as JSON");
    command.footer("Examples:\n"
                   "  driveloop run lessons/roundabout --drive bad --record drive.mcap\n"
                   "  driveloop debrief drive.mcap --trainee \"Ann Lee\"\n"
                   "  driveloop debrief drive.mcap --rerun slower=5km/h --record slower.mcap");
    command.action(
        [options] { return options->rerun.empty() ? write_debrief(*options) : run_again(*options); });
}

} // namespace driveloop
