#include "io/files/stored_file.h"
#include "tools/cli/command.h"
#include "tools/parallel/parallel_for.h"
#include "tools/report/report_paths.h"
#include "tools/run/output_paths.h"
#include "tools/tuning/tuning.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <chrono>

namespace driveloop {
namespace {

struct TuneOptions {
    std::string sheet;
    std::string output;
    std::string report;
    std::string jobs;
    bool force = false;
    bool quick = false;
    bool json = false;
};

std::vector<std::string> heading_of(const SpecSheet& sheet, const Tuning& tuning) {
    const std::string name = std::filesystem::path(sheet.path).filename().string();
    std::vector<std::string> lines{
        sheet.description.empty() ? "Tuned from " + name : sheet.description,
        "Written by `driveloop tune` from " + name + ". Each value is marked:",
        "  given    by the sheet, or worked out from what it gives",
        "  fitted   so that the vehicle meets the targets named",
        "  assumed  from the class of vehicle, since the sheet does not settle it"};
    for (std::size_t t = 0; t < tuning.results.size(); ++t) {
        if (const SpecTarget& target = tuning.targets[t]; !tuning.is_met(t)) {
            lines.push_back(fmt::format("It misses the target {}: {} where {} is wanted.", target.name,
                                        tuning.results[t].figure(target.figure.name).shown(),
                                        target.wanted()));
        }
    }
    return lines;
}

ExitStatus tune(const TuneOptions& options) {
    const unsigned jobs = parse_jobs(options.jobs);
    const SpecSheet sheet = read_spec_sheet(options.sheet);
    TuningBench bench(sheet, jobs);
    const std::filesystem::path output =
        options.output.empty() ? std::filesystem::path(sheet.path).stem().string() + "_tuned.toml"
                               : options.output;
    const std::string page = options.report.empty()
                                 ? std::filesystem::path(output).replace_extension(".html").string()
                                 : options.report;
    const std::string data = json_beside(page);
    std::vector<std::string> inputs = ProvingVehicle("", bench.draft(bench.start()).tree()).files();
    inputs.insert(inputs.end(), sheet.files.begin(), sheet.files.end());
    check_outputs({{"--output", output.string()}, {"--report", page}, {"the report's JSON", data}}, inputs);
    refuse_to_replace(output.string(), options.force, "--output");

    const auto began = std::chrono::steady_clock::now();
    const auto progress = [&](const std::string& doing) {
        fmt::print(stderr, "{:4.0f} s  {}\n",
                   std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(), doing);
    };
    Tuning tuning = settle_unknowns(bench, progress);
    progress("Finding which parameter moves which test");
    diagnose(bench, !options.quick, tuning);

    const VehicleDraft draft = bench.draft(tuning.values, tuning.notes());
    const ProvingVehicle vehicle(output.string(), draft.tree());
    const std::string text = draft.to_toml(heading_of(sheet, tuning), output.parent_path(), vehicle.files());
    const std::string json =
        to_json(tuning, vehicle).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
    fmt::print("{}", options.json ? json : to_text(tuning));
    store_file(page, to_html(tuning, sheet, vehicle, text));
    store_file(data, json);
    refuse_to_replace(output.string(), options.force,
                      "--output"); // one may have been saved there in the meantime
    store_file(output, text);
    if (!options.json) {
        fmt::print("Wrote {}, {} and {}.\n", output.string(), page, data);
    }
    return tuning.count_missed() == 0 ? ExitStatus::done : ExitStatus::check_failed;
}

} // namespace

void declare_tune(const Command& program) {
    const auto options = std::make_shared<TuneOptions>();
    const Command command = program.subcommand("tune", "Make a vehicle file that matches a spec sheet");
    command.option("SPEC", options->sheet, "A TOML file, as `driveloop new spec` writes, or a shipped name");
    command.require("SPEC");
    command.option("-o,--output", options->output, "The vehicle file to write (default: SPEC_tuned.toml)");
    command.flag("--force", options->force, "Replace the vehicle file if it exists");
    command.option("--report", options->report,
                   "The HTML file, with JSON beside it (default: beside the vehicle file)");
    command.flag("--quick", options->quick,
                 "Leave out of the table of sensitivities what the targets do not touch");
    command.option("--jobs", options->jobs, "Threads (default: one for each core)");
    command.flag("--json", options->json, "Print the results as JSON");
    command.footer("Example:\n  driveloop new spec my_truck_spec.toml\n  driveloop tune my_truck_spec.toml "
                   "--output my_truck.toml");
    command.action([options] { return tune(*options); });
}

} // namespace driveloop
