#include "io/files/stored_file.h"
#include "io/text/strings.h"
#include "tools/cli/command.h"
#include "tools/cli/flag_values.h"
#include "tools/parallel/parallel_for.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/proof.h"
#include "tools/report/report_paths.h"
#include "tools/run/output_paths.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace driveloop {
namespace {

struct ProveOptions {
    std::vector<std::string> vehicles;
    std::vector<std::string> overrides;
    std::vector<std::string> variations;
    std::string only;
    std::string report;
    std::string jobs;
    bool json = false;
};

/// The tests lay out their own ground and start, so most of a run's keys would be ignored or spoil them.
void check_overrides(const std::vector<std::string>& overrides, const std::string& flag) {
    for (const std::string& setting : overrides) {
        const std::string key(trimmed(setting.substr(0, setting.find('='))));
        const bool known = key.starts_with("vehicle.") || key == "ground.friction" ||
                           key == "ground.surface" || key == "ground.air_density" || key == "run.step";
        if (!known && key.size() < setting.size()) {
            throw BadInput({flag}, in_quotes(key) + " cannot be changed on the proving ground",
                           "Give a key that begins with vehicle., or ground.friction, ground.surface, "
                           "ground.air_density or run.step.");
        }
    }
}

std::string short_name(const std::string& vehicle) {
    return std::filesystem::path(vehicle).stem().string();
}

std::vector<ProvingVehicle> load_vehicles(const ProveOptions& options, std::vector<std::string>& files) {
    check_overrides(options.overrides, "--set");
    check_overrides(options.variations, "--versus");
    std::vector<std::string> names = options.vehicles;
    if (names.size() == 1 && !options.variations.empty()) {
        names.push_back(names.front());
    }
    if (names.size() > 2) {
        throw BadInput({"driveloop prove"}, fmt::format("{} vehicles are named", names.size()),
                       "Name one, or two to stand side by side.");
    }
    const bool alike = short_name(names.front()) == short_name(names.back()) && names.front() != names.back();
    std::vector<ProvingVehicle> vehicles;
    for (const std::string& name : names) {
        std::vector<std::string> overrides = options.overrides;
        std::string shown = alike ? name : short_name(name);
        if (!vehicles.empty() && !options.variations.empty()) {
            overrides.insert(overrides.end(), options.variations.begin(), options.variations.end());
            shown += " with " + replaced(joined(options.variations), "vehicle.", "");
        }
        vehicles.emplace_back(shown, load_vehicle_tree(name, {"driveloop prove"}, files), overrides);
        files.insert(files.end(), vehicles.back().files().begin(), vehicles.back().files().end());
    }
    return vehicles;
}

std::vector<ProvingRun> chosen_runs(const std::vector<ProvingVehicle>& vehicles, const std::string& only) {
    std::vector<ProvingRun> runs = standard_runs(vehicles);
    if (only.empty()) {
        return runs;
    }
    const std::vector<std::string> known = proving_test_names();
    std::vector<std::string> names;
    for (const std::size_t chosen : parse_choices(only, known, "--only")) {
        names.push_back(known[chosen]);
    }
    std::erase_if(runs,
                  [&](const ProvingRun& run) { return std::ranges::count(names, run.test->name) == 0; });
    return runs;
}

ExitStatus prove_vehicles(const ProveOptions& options) {
    const unsigned jobs = parse_jobs(options.jobs);
    std::vector<std::string> files;
    std::vector<ProvingVehicle> vehicles = load_vehicles(options, files);
    const std::vector<ProvingRun> runs = chosen_runs(vehicles, options.only);
    const std::string page =
        options.report.empty() ? short_name(options.vehicles.back()) + "_proof.html" : options.report;
    const std::string data = json_beside(page);
    check_outputs({{"--report", page}, {"the report's JSON", data}}, files);

    const Proof proof = prove(std::move(vehicles), runs, jobs);
    const std::string json =
        to_json(proof).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
    fmt::print("{}", options.json ? json : to_text(proof));
    store_file(page, to_html(proof));
    store_file(data, json);
    if (!options.json) {
        fmt::print("Wrote {} and {}.\n", page, data);
    }
    return ExitStatus::done;
}

} // namespace

void declare_prove(const Command& program) {
    const auto options = std::make_shared<ProveOptions>();
    const Command command =
        program.subcommand("prove", "Run a vehicle through the proving tests, and write a report");
    command.option("VEHICLE", options->vehicles, "A shipped name or a TOML file; name two to compare them");
    command.require("VEHICLE");
    command.option("--set", options->overrides, "KEY=VALUE: override a setting; may be repeated");
    command.option("--versus", options->variations,
                   "KEY=VALUE: compare with a second version that has this change; may be repeated");
    command.option("--only", options->only, "Run only these tests, such as coast,braking");
    command.option("--report", options->report,
                   "The HTML file, with JSON beside it (default: VEHICLE_proof.html)");
    command.option("--jobs", options->jobs, "Threads (default: one for each core)");
    command.flag("--json", options->json, "Print the results as JSON");
    command.footer("Examples:\n  driveloop prove truck\n  driveloop prove truck my_truck.toml\n"
                   "  driveloop prove truck --versus vehicle.payload.cargo.mass=0");
    command.action([options] { return prove_vehicles(*options); });
}

} // namespace driveloop
