#include "config/reader/setup_reader.h"
#include "rt_core/loop/ticker.h"
#include "rt_core/world/model.h"
#include "tools/cli/setup_options.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

namespace driveloop {
namespace {

struct Options {
    SetupRequest setup;
    std::string ticks = "30000";
    std::string runs = "5";
    bool spread = false;
    bool json = false;
};

/// Pulls away in drive and weaves gently, so that tyres, gearbox, assists and washout all have work.
class Weaver final : public Port {
public:
    explicit Weaver(const SignalTable& table)
        : throttle_(table.id("driver.throttle")), steering_(table.id("driver.steering")),
          selector_(table.id("driver.selector")) {}

    void read(Tick& tick) noexcept override {
        tick.inputs[selector_] = 1;
        tick.inputs[throttle_] = 0.4;
        tick.inputs[steering_] = 0.15 * std::sin(tick.time); // rad at the rim
    }

private:
    SignalId throttle_, steering_, selector_;
};

struct TimedRun {
    double tick_us = 0;
    double step = 0;        ///< s
    double final_speed = 0; ///< m/s
};

using Microseconds = std::chrono::duration<double, std::micro>;

/// Calls `after_tick(tick)` within the time taken.
template <typename AfterTick>
TimedRun time_run(const std::shared_ptr<const Model>& model, int ticks, AfterTick after_tick) {
    Simulation simulation(model);
    Weaver driver(simulation.table());
    Ticker ticker(simulation);
    ticker.attach(driver);
    ticker.start();
    const auto began = std::chrono::steady_clock::now();
    for (int tick = 0; tick < ticks; ++tick) {
        ticker.advance();
        after_tick(tick);
    }
    const Microseconds spent = std::chrono::steady_clock::now() - began;
    if (is_failure(ticker.latched_fault())) {
        throw std::runtime_error(fmt::format("the timing is void: {}", describe(ticker.latched_fault())));
    }
    return {spent.count() / ticks, simulation.step_length(),
            simulation.signals()[simulation.table().id("body.speed")]};
}

/// In µs, of the ticks' own costs.
struct Spread {
    double mean = 0;
    double p999 = 0;
    double worst = 0;
};

/// A run is the same work every time, so each tick's least cost over several is free of the host's noise.
Spread time_each_tick(const std::shared_ptr<const Model>& model, int ticks) {
    constexpr int replays = 5;
    std::vector<double> least(static_cast<std::size_t>(ticks), unlimited);
    for (int replay = 0; replay < replays; ++replay) {
        std::chrono::steady_clock::time_point last;
        time_run(model, ticks + 1, [&](int tick) {
            const auto now = std::chrono::steady_clock::now();
            if (tick > 0) {
                double& cost = least[static_cast<std::size_t>(tick) - 1];
                cost = std::min(cost, Microseconds(now - last).count());
            }
            last = now;
        });
    }
    std::ranges::sort(least);
    return {std::reduce(least.begin(), least.end()) / ticks, least[least.size() * 999 / 1000], least.back()};
}

int count_from(const std::string& text, const std::string& flag, double most) {
    const double count = parse_quantity(text, Quantity::number, {.low = 1, .high = most}, {flag});
    if (count != std::floor(count)) {
        throw BadInput({flag}, text + " is not a whole number", "Leave out the fraction.");
    }
    return static_cast<int>(count);
}

ExitStatus bench(const Options& options) {
    const int ticks = count_from(options.ticks, "--ticks", options.spread ? 1e7 : 1e9);
    std::vector<double> costs(static_cast<std::size_t>(count_from(options.runs, "--runs", 1000)));
    SetupRequest setup = options.setup;
    setup.overrides.insert(setup.overrides.begin(), {"vehicle.abs.enabled=true", "vehicle.esp.enabled=true"});
    const auto model = compile(read_setup(load_setup(setup)).world);
    TimedRun run;
    for (double& cost : costs) {
        run = time_run(model, ticks, [](int) {});
        cost = run.tick_us;
    }
    const auto [best, worst] = std::ranges::minmax(costs);
    const Spread spread = options.spread ? time_each_tick(model, ticks) : Spread{};
    const std::string vehicle = options.setup.vehicle.empty() ? "car" : options.setup.vehicle;
    if (options.json) {
        nlohmann::ordered_json report{
            {"kind", "bench"}, {"version", 1},    {"vehicle", vehicle}, {"step", run.step},
            {"ticks", ticks},  {"tick_us", best}, {"runs_us", costs},   {"final_speed", run.final_speed}};
        if (options.spread) {
            report["spread_us"] = {{"mean", spread.mean}, {"p99_9", spread.p999}, {"greatest", spread.worst}};
        }
        fmt::print("{}\n", report.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
    } else {
        fmt::print("{}: {:.2f} µs a tick, {:.0f} times real time at a {:g} ms step\n"
                   "  the best of {} runs of {} ticks (worst {:.2f} µs), ending at {:.0f} km/h\n",
                   vehicle, best, 1e6 * run.step / best, 1e3 * run.step, costs.size(), ticks, worst,
                   3.6 * run.final_speed);
        if (options.spread) {
            fmt::print("  each tick at its least of five replays: mean {:.2f} µs, p99.9 {:.2f} µs ({:.2f}× "
                       "the mean), "
                       "worst {:.2f} µs\n",
                       spread.mean, spread.p999, spread.p999 / spread.mean, spread.worst);
        }
    }
    return ExitStatus::done;
}

} // namespace

void declare_bench(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command command =
        program.subcommand("bench", "Time whole ticks of a vehicle that is driven and gently steered");
    declare_setup_options(command, options->setup);
    command.option("--ticks", options->ticks, "Ticks in each run (default: 30000)");
    command.option("--runs", options->runs, "Runs, of which the best counts (default: 5)");
    command.flag("--spread", options->spread, "Also time each tick, as its least over five replays");
    command.flag("--json", options->json, "Print the report as JSON");
    command.footer("ABS and ESP are switched on, unless --set says otherwise, and the washout always runs.");
    command.action([options] { return bench(*options); });
}

} // namespace driveloop
