#include "config/reader/setup.h"
#include "config/reader/setup_reader.h"
#include "rt_core/loop/pacer.h"
#include "rt_core/loop/punctual_clock.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/cli/command.h"
#include "tools/dashboard/dashboard.h"
#include "tools/doctor/host_checks.h"
#include "tools/run/timing_report.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cmath>
#include <iostream>

namespace driveloop {
namespace {

struct Options {
    SetupRequest setup;
    std::string duration = "3";
    std::string step = "0.001";
    bool json = false;
};

const char* name_of(Verdict verdict) {
    return std::array{"good", "improve", "unknown"}.at(static_cast<std::size_t>(verdict));
}

/// Paces ticks that do nothing, just as a run would pace its own.
TimingReport measure(const RealTimeSettings& settings, double duration, double step) {
    const StopSignals signals;
    const RealTimeThread thread(settings);
    TimingReport report{.period = step, .requests = thread.requests()};
    PunctualClock clock(step);
    Pacer pacer(clock, step, report.timing);
    const double ticks = std::round(duration / step);
    while (static_cast<double>(report.timing.ticks()) < ticks && !StopSignals::requested()) {
        pacer.begin_tick();
        pacer.end_tick();
    }
    return report;
}

std::string conclusion(const TimingReport& report) {
    const Timing& timing = report.timing;
    if (timing.misses() == 0) {
        return "No tick missed its deadline. That is a measurement, and no guarantee: to find the worst\n"
               "case, measure for longer (--duration \"1 h\") while the host does its other work.\n";
    }
    return fmt::format(
        "{} ticks missed their deadline, and the latest was {} late. Late ticks are caught up,\n"
        "which serves for driving at a desk. Before a test bench relies on this host, improve it.\n",
        timing.misses(), duration_text(timing.lateness.greatest()));
}

void print_text(const TimingReport& report, const std::vector<Finding>& findings) {
    std::cout << to_text(report) << "\nThe host\n";
    for (const Finding& finding : findings) {
        std::cout << fmt::format("  {:<9}{}: {}\n", name_of(finding.verdict), finding.name, finding.found);
        if (!finding.advice.empty()) {
            std::cout << fmt::format("{:11}{}\n", "", finding.advice);
        }
    }
    std::cout << '\n' << conclusion(report);
}

void print_json(const TimingReport& report, const std::vector<Finding>& findings) {
    nlohmann::ordered_json json{{"kind", "doctor"}, {"version", 1}, {"timing", to_json(report)}};
    for (const Finding& finding : findings) {
        json["checks"][finding.name] = {
            {"verdict", name_of(finding.verdict)}, {"found", finding.found}, {"advice", finding.advice}};
    }
    std::cout << json.dump(2) << '\n';
}

ExitStatus examine(const Options& options) {
    const double step = parse_quantity(options.step, Quantity::time, step_range, {"--step"});
    const double duration = parse_quantity(options.duration, Quantity::time, {.low = step}, {"--duration"});
    const RealTimeSettings settings = read_setup(load_setup(options.setup)).rig.real_time;
    if (can_draw()) {
        std::cerr << fmt::format("Measuring for {:g} s; Ctrl-C cuts it short.\n", duration);
    }
    const TimingReport report = measure(settings, duration, step);
    (options.json ? print_json : print_text)(report, examine_host("/", settings.priority));
    return ExitStatus::done;
}

} // namespace

void declare_doctor(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command doctor =
        program.subcommand("doctor", "Measure how well this host keeps time, and say how to improve it");
    doctor.option("--rig", options->setup.rig, "Use this rig's priority and processor");
    doctor.option("--duration", options->duration, "How long to measure, in s (default: 3)");
    doctor.option("--step", options->step, "The period, from 0.0001 to 0.005 s (default: 0.001)");
    doctor.flag("--json", options->json, "Print the report as JSON");
    doctor.action([options] { return examine(*options); });
}

} // namespace driveloop
