#include "config/reader/setup_reader.h"
#include "rt_core/world/model.h"
#include "tools/bench/tick_timing.h"
#include "tools/cli/setup_options.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

struct Options {
    SetupRequest setup;
    std::string ticks = "30000";
    std::string runs = "5";
    bool spread = false;
    bool rewind = false;
    bool json = false;
};

int count_from(const std::string& text, const std::string& flag, double most) {
    const double count = parse_quantity(text, Quantity::number, {.low = 1, .high = most}, {flag});
    if (count != std::floor(count)) {
        throw BadInput({flag}, text + " is not a whole number", "Leave out the fraction.");
    }
    return static_cast<int>(count);
}

/// With no device, link or file attached.
RunPlan plan_of(SetupRequest request) {
    if (request.scenario.empty()) {
        request.overrides.insert(request.overrides.begin(),
                                 {"vehicle.abs.enabled=true", "vehicle.esp.enabled=true"});
    }
    const SetupSettings setup = read_setup(load_setup(request));
    return {.model = compile(setup.world), .run = setup.run, .scenario = setup.scenario};
}

ExitStatus bench(const Options& options) {
    const int ticks = count_from(options.ticks, "--ticks", options.spread ? 1e7 : 1e9);
    std::vector<double> costs(static_cast<std::size_t>(count_from(options.runs, "--runs", 1000)));
    const RunPlan plan = plan_of(options.setup);
    TimedRun run;
    for (double& cost : costs) {
        run = time_run(plan, ticks);
        cost = run.tick_us;
    }
    const auto [best, worst] = std::ranges::minmax(costs);
    const double step = plan.model->step;
    std::string name = options.setup.vehicle.empty() ? options.setup.scenario : options.setup.vehicle;
    name = name.empty() ? "car" : name;

    nlohmann::ordered_json report{
        {"kind", "bench"},    {"version", 1},    {"name", name},     {"step", step},
        {"ticks", run.ticks}, {"tick_us", best}, {"runs_us", costs}, {"final_speed", run.final_speed}};
    std::string text = fmt::format(
        "{}: {:.2f} µs a tick, {:.0f} times real time at a {:g} ms step\n"
        "  the best of {} runs of {} ticks (worst {:.2f} µs), ending at {:.0f} km/h\n",
        name, best, 1e6 * step / best, 1e3 * step, costs.size(), run.ticks, worst, 3.6 * run.final_speed);
    if (options.spread) {
        const TickSpread spread = time_each_tick(plan, ticks);
        report["spread_us"] = {{"mean", spread.mean}, {"p99_9", spread.p999}, {"greatest", spread.worst}};
        text += fmt::format("  each tick at its least of five replays: mean {:.2f} µs, p99.9 {:.2f} µs "
                            "({:.2f}× the mean), worst {:.2f} µs\n",
                            spread.mean, spread.p999, spread.p999 / spread.mean, spread.worst);
    }
    if (options.rewind) {
        const double rewind = time_rewind(plan, ticks);
        report["rewind_us"] = rewind;
        text += fmt::format("  the worst tick of a rewind, at its least of five: {:.2f} µs\n", rewind);
    }
    fmt::print("{}", options.json
                         ? report.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n'
                         : text);
    return ExitStatus::done;
}

} // namespace

void declare_bench(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command command =
        program.subcommand("bench", "Time whole ticks of a vehicle that weaves gently, or of a scenario");
    command.option("scenario", options->setup.scenario, "A scenario: a shipped name or a TOML file");
    declare_setup_options(command, options->setup);
    command.option("--ticks", options->ticks, "Ticks in each run (default: 30000)");
    command.option("--runs", options->runs, "Runs, of which the best counts (default: 5)");
    command.flag("--spread", options->spread, "Also time each tick, as its least over five replays");
    command.flag("--rewind", options->rewind, "Also time the worst tick while the drive is wound back");
    command.flag("--json", options->json, "Print the report as JSON");
    command.footer("Without a scenario, ABS and ESP are switched on unless --set says otherwise.");
    command.action([options] { return bench(*options); });
}

} // namespace driveloop
