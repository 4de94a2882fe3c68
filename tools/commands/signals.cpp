#include "config/reader/setup_reader.h"
#include "io/files/signal_selection.h"
#include "rt_core/world/model.h"
#include "rt_core/world/simulation.h"
#include "tools/cli/setup_options.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace driveloop {
namespace {

struct Options {
    SetupRequest setup;
    std::string signals = "*";
    bool json = false;
};

void print_json(const SignalTable& table, const std::vector<SignalId>& chosen) {
    nlohmann::ordered_json report{
        {"kind", "signals"}, {"version", 1}, {"signals", nlohmann::ordered_json::array()}};
    for (const SignalId id : chosen) {
        const SignalInfo& signal = table[id];
        // An infinite bound comes out as null.
        report["signals"].push_back({{"name", signal.name},
                                     {"unit", signal.unit},
                                     {"meaning", signal.meaning},
                                     {"input", signal.input},
                                     {"whole", signal.whole},
                                     {"low", signal.low},
                                     {"high", signal.high}});
    }
    std::cout << report.dump(2) << '\n';
}

void print_text(const SignalTable& table, const std::vector<SignalId>& chosen) {
    std::size_t width = 0;
    for (const SignalId id : chosen) {
        width = std::max(width, table[id].name.size());
    }
    fmt::print("{:{}}  {:3}  {:5}  {:11}  meaning\n", "name", width, "i/o", "unit", "range");
    for (const SignalId id : chosen) {
        const SignalInfo& signal = table[id];
        const bool bounded = std::isfinite(signal.low) && std::isfinite(signal.high);
        fmt::print("{:{}}  {:3}  {:5}  {:11}  {}\n", signal.name, width, signal.input ? "in" : "out",
                   signal.unit, bounded ? fmt::format("{:.4g} to {:.4g}", signal.low, signal.high) : "",
                   signal.meaning);
    }
}

ExitStatus list_signals(const Options& options) {
    const Simulation simulation(compile(read_setup(load_setup(options.setup)).world));
    (options.json ? print_json : print_text)(simulation.table(),
                                             select_signals(simulation.table(), options.signals));
    return ExitStatus::done;
}

} // namespace

void declare_signals(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command signals =
        program.subcommand("signals", "List a vehicle's signals, with their units and meanings");
    signals.option("scenario", options->setup.scenario, "A scenario: a shipped name or a TOML file");
    declare_setup_options(signals, options->setup);
    signals.option("--signals", options->signals, "List only these, such as driver.*,wheel.1L.*");
    signals.flag("--json", options->json, "Print the list as JSON");
    signals.action([options] { return list_signals(*options); });
}

} // namespace driveloop
