#include "io/files/stored_file.h"
#include "tools/cli/commands.h"
#include "tools/commissioning/exercise_run.h"
#include "tools/cueing/motion_report.h"
#include "tools/report/report_paths.h"
#include "tools/run/output_paths.h"

#include <fmt/core.h>

#include <iostream>

namespace driveloop {
namespace {

using MakeExercise = std::unique_ptr<Exercise> (*)(const ExerciseRequest&, const BaseRig&);

struct Options {
    SetupRequest setup;
    ExerciseRequest request;
    ExerciseOptions run;
    std::string report;
    bool cueing_only = false;
    bool json = false;
};

std::string as_text(const ExerciseFindings& found) {
    std::vector<std::vector<PageCell>> rows = found.table.rows;
    if (!rows.empty()) {
        rows.emplace(rows.begin(), found.table.header.begin(), found.table.header.end());
    }
    std::vector<std::size_t> widths(found.table.header.size());
    for (const auto& row : rows) {
        std::ranges::transform(row, widths, widths.begin(), [](const PageCell& cell, std::size_t width) {
            return std::max(cell.text.size(), width);
        });
    }
    std::string text = found.title + '\n';
    for (const auto& row : rows) {
        std::string line = fmt::format("  {:<{}}", row[0].text, widths[0]);
        for (std::size_t i = 1; i < row.size(); ++i) {
            line += fmt::format("  {:>{}}", row[i].text, widths[i]);
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    for (const std::string& remark : found.remarks) {
        text += remark + '\n';
    }
    return text;
}

std::string as_page(const ExerciseFindings& found, const std::string& rig) {
    HtmlPage page(found.title);
    page.paragraph("Rig: " + rig, Tone::faint);
    for (const std::string& remark : found.remarks) {
        page.paragraph(remark);
    }
    page.charts(found.charts);
    page.table(found.table);
    return page.html();
}

ExitStatus commission(const Options& options, MakeExercise make) {
    const BaseRig rig = load_base_rig(options.setup, !options.cueing_only);
    const auto exercise = make(options.request, rig);
    const std::string json_path = options.report.empty() ? "" : json_beside(options.report);
    check_outputs({{"--csv", options.run.csv}, {"--report", options.report}, {"--report", json_path}},
                  rig.files);

    const ExerciseOutcome outcome =
        (options.cueing_only ? compute_exercise : run_exercise)(*exercise, rig, options.run);
    nlohmann::ordered_json json{{"kind", "motion"}, {"version", 1}, {"valid", outcome.trouble.empty()}};
    if (!outcome.trouble.empty()) {
        json["invalid_because"] = outcome.trouble;
        std::cout << (options.json ? json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace)
                                   : "Nothing was measured: " + outcome.trouble + '.')
                  << '\n';
        return ExitStatus::run_invalid;
    }
    ExerciseFindings found = exercise->findings(outcome.measured);
    if (!outcome.measured && !options.cueing_only) {
        found.remarks.emplace_back("This base does not report its pose, so only you could see what it did.");
    }
    if (outcome.missed_steps > 0) {
        found.remarks.push_back(fmt::format("The host was too late for {} packets.", outcome.missed_steps));
    }
    json.update({{"measured", outcome.measured}, {"missed_steps", outcome.missed_steps}});
    json.update(found.figures);
    std::cout << (options.json ? json.dump(2) + '\n' : as_text(found));
    if (!options.report.empty()) {
        store_file(options.report, as_page(found, options.setup.rig));
        store_file(json_path, json.dump(2) + '\n');
    }
    return ExitStatus::done;
}

/// A subcommand with the options that all exercises share.
std::pair<Command, Options*> declare_exercise(const Command& motion, const std::string& name,
                                              const std::string& summary, MakeExercise make) {
    const auto options = std::make_shared<Options>();
    const Command command = motion.subcommand(name, summary);
    if (make != make_response_test) {
        command.option("axis", options->request.axis, "surge, sway, heave, roll, pitch or yaw");
        command.require("axis");
    }
    declare_rig_options(command, options->setup);
    command.flag("--yes", options->run.confirmed, "Do not ask whether the platform is clear");
    command.flag("--reset", options->run.reset, "Clear a fault that the base has at the start");
    command.option("--csv", options->run.csv, "Write the poses sent and reported to this CSV file");
    command.option("--report", options->report, "Write a web page with charts, and JSON beside it");
    command.flag("--json", options->json, "Print the findings as JSON");
    command.action([options, make] { return commission(*options, make); });
    return {command, options.get()};
}

} // namespace

void declare_motion(const Command& program) {
    const Command motion = program.subcommand("motion", "Commission a motion platform, and judge its cueing");
    constexpr const char* size =
        R"(Such as "20 mm" or "2 deg"; by default a fifth of the travel from neutral)";

    const auto [jog, jogging] = declare_exercise(motion, "jog", "Move one axis slowly", make_jog);
    jog.option("--to", jogging->request.targets,
               "A position; may be repeated (default: those that you type)");
    jog.footer("Example:\n  driveloop motion jog heave --rig moog_mbe --to \"50 mm\"");

    const auto [step, stepping] = declare_exercise(motion, "step", "Step one axis out and back", make_step);
    step.option("--size", stepping->request.size, size);

    const auto [delay, timing] =
        declare_exercise(motion, "delay", "Measure the delay from command to feedback", make_delay_test);
    delay.option("--size", timing->request.size, size);

    const auto [sweep, sweeping] =
        declare_exercise(motion, "sweep", "Measure one axis's gain and phase against frequency", make_sweep);
    sweep.option("--size", sweeping->request.size, size);
    sweep.option("--from", sweeping->request.from, "The first frequency, in Hz (0.2)");
    sweep.option("--to", sweeping->request.to, "The last frequency, in Hz (5)");
    sweep.option("--count", sweeping->request.points, "How many frequencies (8)");

    const auto [response, testing] = declare_exercise(
        motion, "response", "Measure the frequency response of cueing and base together", make_response_test);
    response.option("--axes", testing->request.axis,
                    "The vehicle's axes to move, such as surge,pitch (all six)");
    response.option("--from", testing->request.from, "Leave out frequencies below this, such as \"1 rad/s\"");
    response.option("--to", testing->request.to, "Leave out frequencies above this");
    response.flag("--cueing-only", testing->cueing_only,
                  "Use no base: compute it for the cueing alone, at once");

    declare_motion_report(motion);
}

} // namespace driveloop
