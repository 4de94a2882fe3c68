#include "config/reader/setup.h"
#include "config/reader/world_reader.h"
#include "io/files/signal_selection.h"
#include "io/files/stored_file.h"
#include "io/text/csv_writer.h"
#include "io/text/strings.h"
#include "tools/cli/command.h"
#include "tools/compare/comparison_report.h"
#include "tools/dashboard/progress_line.h"
#include "tools/parallel/parallel_for.h"
#include "tools/run/output_paths.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace driveloop {
namespace {

struct Options {
    SetupRequest setup{.kind = FileKind::comparison};
    std::string trace;
    std::string csv;
    std::string signals;
    std::string report;
    std::string plot;
    bool json = false;
    std::string judge_on;
    bool fit = false;
    bool force = false;
    std::vector<std::string> parameters;
    std::string fit_on;
    std::string output;
    std::string jobs;
};

/// The two sides of FROM..TO.
std::pair<std::string, std::string> split_range(const std::string& text, const std::string& flag,
                                                const std::string& example) {
    const std::size_t dots = text.find("..");
    if (dots == std::string::npos) {
        throw BadInput({flag}, in_quotes(text) + " is not a range", "Write, for example, " + example + ".");
    }
    return {std::string(trimmed(text.substr(0, dots))), std::string(trimmed(text.substr(dots + 2)))};
}

/// The flag's stretch, or else `otherwise`, cut to the trace.
Stretch choose_stretch(const std::string& flag, const std::string& text, Stretch otherwise,
                       const Trace& trace) {
    const Stretch whole = trace.whole();
    Stretch asked = otherwise;
    if (!text.empty()) {
        const auto [from, to] = split_range(text, flag, flag + " 150..300");
        asked = {from.empty() ? whole.from : parse_quantity(from, Quantity::time, {flag}),
                 to.empty() ? whole.to : parse_quantity(to, Quantity::time, {flag})};
    }
    const Stretch stretch{std::max(asked.from, whole.from), std::min(asked.to, whole.to)};
    if (stretch.to <= stretch.from) {
        throw BadInput(
            {flag}, fmt::format("no part of the trace lies from {:.12g} to {:.12g} s", asked.from, asked.to),
            fmt::format("Give {} a stretch within {:.12g}..{:.12g}.", flag, whole.from, whole.to));
    }
    return stretch;
}

/// Those named on the command line, or else all of the setup's.
std::vector<FitRequest> choose_parameters(const Options& options, const FitSettings& fit) {
    std::vector<FitRequest> chosen;
    for (const std::string& text : options.parameters) {
        const std::size_t equals = text.find('=');
        const std::string name(trimmed(text.substr(0, equals)));
        const auto known = std::ranges::find(fit.parameters, name, &FitRequest::name);
        FitRequest request = known != fit.parameters.end() ? *known : FitRequest{name, {name}};
        request.origin = {"--parameter"};
        if (equals != std::string::npos) {
            std::tie(request.lowest, request.highest) =
                split_range(text.substr(equals + 1), "--parameter", "vehicle.body.drag_area=0.4..1.2");
        }
        chosen.push_back(std::move(request));
    }
    if (chosen.empty() && fit.parameters.empty()) {
        throw BadInput({"--fit"}, "no parameter is named",
                       "Add --parameter KEY, or a [fit.parameter.NAME] table to the setup.");
    }
    return chosen.empty() ? fit.parameters : chosen;
}

void check_flags(const Options& options) {
    if (!options.fit && !(options.parameters.empty() && options.fit_on.empty() && options.output.empty())) {
        throw BadInput({"--fit"}, "--parameter, --fit-on and --output are for a fit",
                       "Add --fit, or leave them out.");
    }
    refuse_to_replace(options.output, options.force, "--output");
    if (options.csv.empty() && !options.signals.empty()) {
        throw BadInput({"--signals"}, "there is no file to write these signals to", "Add --csv FILE.");
    }
}

/// Without --signals, those that are compared.
std::vector<SignalId> logged_signals(const Options& options, const ComparisonSettings& setup) {
    std::vector<std::string> names;
    names.reserve(setup.compared.size());
    for (const ComparedSignal& compared : setup.compared) {
        names.push_back(setup.table[compared.signal].name);
    }
    return options.csv.empty()
               ? std::vector<SignalId>()
               : select_signals(setup.table, options.signals.empty() ? joined(names) : options.signals);
}

void write_signals(const std::string& path, const SignalTable& table, const std::vector<SignalId>& signals,
                   const ReplayedDrive& drive) {
    std::vector<std::string> names{"time"};
    for (const SignalId id : signals) {
        names.push_back(table[id].name);
    }
    CsvWriter writer(path, names);
    const std::vector<double>& times = drive.signals.begin()->second.times;
    for (std::size_t row = 0; row < times.size(); ++row) {
        std::vector<double> values{times[row]};
        for (const SignalId id : signals) {
            values.push_back(drive.signals.at(id).values[row]);
        }
        writer.write_row(values);
    }
    writer.flush();
    if (!writer.error().empty()) {
        throw BadInput({path}, "the file could not be written: " + writer.error(),
                       "Check that the disk has room.");
    }
}

/// Says so if the vehicle could not keep to the speed, since every other error then follows from that.
void check_held_speed(const ComparisonSettings& setup, const Trace& trace, const ReplayedDrive& drive,
                      std::vector<std::string>& notices) {
    if (!setup.held_speed || !trace.has(setup.held_speed)) {
        return;
    }
    const TimeSeries& speed = drive.signals.at(setup.table.id("body.vx"));
    for (std::size_t row = 0; row < speed.times.size(); ++row) {
        const double wanted = trace.value(setup, *setup.held_speed, speed.times[row]);
        if (std::abs(speed.values[row] - wanted) > 1 + 0.05 * std::abs(wanted)) {
            notices.push_back(
                fmt::format("the speed was not held: at {:.10g} s it is {:.1f} m/s, and the trace's {:.1f}",
                            speed.times[row], speed.values[row], wanted));
            return;
        }
    }
}

void check_gain_of_fit(ComparisonReport& report) {
    for (std::size_t i = 0;
         report.fit && i < std::min(report.fit->before.size(), report.judged.errors.size()); ++i) {
        if (const SignalError& error = report.judged.errors[i];
            error.rms > 1.05 * report.fit->before[i].rms) {
            report.notices.push_back(
                fmt::format("the fit has made {} worse where it is judged, so its values "
                            "may only suit the stretch that they were fitted on",
                            error.signal.name));
        }
    }
}

/// Fits, and gives the setup with the fitted values. The report gains its stretches and the errors before.
ComparisonSettings fit_setup(const Options& options, const Document& document,
                             const ComparisonSettings& setup, const Trace& trace, ComparisonReport& report) {
    const AdjustableSetup adjustable(document, choose_parameters(options, setup.fit));
    const Stretch whole = trace.whole();
    const Stretch fitted =
        choose_stretch("--fit-on", options.fit_on,
                       setup.fit.fitted_on.value_or(Stretch{whole.from, (whole.from + whole.to) / 2}), trace);
    const Stretch rest = fitted.to < whole.to       ? Stretch{fitted.to, whole.to}
                         : fitted.from > whole.from ? Stretch{whole.from, fitted.from}
                                                    : whole;
    const Stretch judged =
        choose_stretch("--judge-on", options.judge_on,
                       options.fit_on.empty() ? setup.fit.judged_on.value_or(rest) : rest, trace);
    if (std::min(fitted.to, judged.to) > std::max(fitted.from, judged.from)) {
        report.notices.emplace_back("the fit has seen rows that it is judged on, so the error flatters it");
    }
    report.judged.stretch = judged;
    const FitReport& fit = report.fit.emplace(
        FitReport{fit_drive(adjustable, trace, fitted, parse_jobs(options.jobs)),
                  {fitted},
                  measure_errors(setup, trace, replay_drive(setup, trace, judged.to), judged)});
    if (!options.output.empty()) {
        store_file(options.output, adjustable.to_toml(fit.fit.values()));
    }
    return adjustable.read(fit.fit.values());
}

void show(const Options& options, const ComparisonReport& report) {
    if (!options.report.empty()) {
        store_file(options.report, comparison_page(report));
    }
    if (!options.plot.empty()) {
        store_file(options.plot, comparison_sheet(report));
    }
    for (const std::string& notice : report.notices) {
        std::cerr << "Note: " << notice << ".\n";
    }
    std::ostream& out = options.csv == "-" ? std::cerr : std::cout;
    out << (options.json ? comparison_json(report) : comparison_text(report));
    if (!options.json && options.report.empty() && options.plot.empty()) {
        out << "Add --report FILE.html for the plots.\n";
    }
}

ExitStatus compare(const Options& options) {
    check_flags(options);
    const Document document = load_setup(options.setup);
    ComparisonSettings setup = read_comparison(document);
    std::vector<std::string> inputs = document.files();
    inputs.push_back(options.trace);
    check_outputs({{"--csv", options.csv == "-" ? "" : options.csv},
                   {"--report", options.report},
                   {"--plot", options.plot},
                   {"--output", options.output}},
                  inputs);
    const std::vector<SignalId> signals = logged_signals(options, setup);
    const Trace trace = read_trace(options.trace, setup);

    ComparisonReport report{
        .setup = options.setup.scenario, .trace = options.trace, .notices = trace.notices};
    if (options.fit) {
        setup = fit_setup(options, document, setup, trace, report);
    } else {
        report.judged.stretch = choose_stretch("--judge-on", options.judge_on, trace.whole(), trace);
    }
    const ReplayedDrive drive = [&] {
        ProgressLine progress(trace.times.back() - trace.times.front() + setup.first_row.lead_in);
        return replay_drive(setup, trace, trace.times.back(), signals,
                            isatty(STDERR_FILENO) == 1 ? &progress : nullptr);
    }();
    report.vehicle = summarise(setup.world.vehicle);
    report.failed_at = drive.failed_at;
    report.judged.errors = measure_errors(setup, trace, drive, report.judged.stretch);
    if (report.fit) {
        report.fit->fitted.errors = measure_errors(setup, trace, drive, report.fit->fitted.stretch);
    }
    if (report.judged.errors.empty() && options.csv.empty() && !drive.failed_at) {
        throw BadInput(
            {options.trace}, "nothing can be compared: the trace has no rows for any signal under [compare]",
            "Name its columns in [compare.NAME] tables, or add --csv FILE to replay it all the same.");
    }
    check_held_speed(setup, trace, drive, report.notices);
    check_gain_of_fit(report);
    if (!options.csv.empty()) {
        write_signals(options.csv, setup.table, signals, drive);
    }
    show(options, report);
    return drive.failed_at   ? ExitStatus::run_invalid
           : report.passed() ? ExitStatus::done
                             : ExitStatus::check_failed;
}

} // namespace

void declare_compare(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command command =
        program.subcommand("compare", "Replay a logged drive, and measure how far the model is from it");
    command.option("setup", options->setup.scenario,
                   "A comparison file: the vehicle, and what each column means");
    command.require("setup");
    command.option("trace", options->trace, "The logged drive, as CSV");
    command.require("trace");
    command.option("--vehicle", options->setup.vehicle,
                   "A shipped name or a TOML file, in place of the setup's");
    command.option("--ground", options->setup.ground, "The same for the ground");
    command.option("--set", options->setup.overrides, "KEY=VALUE: override any setting; may be repeated");
    command.option("--judge-on", options->judge_on,
                   "FROM..TO: measure the error only there, on the trace's clock");
    command.option("--report", options->report, "Write a web page with the errors and overlaid plots");
    command.option("--plot", options->plot, "Write the overlaid plots to this SVG file");
    command.option("--csv", options->csv, "Write simulated signals at the trace's own times to this file");
    command.option("--signals", options->signals,
                   "Which, such as body.vx,wheel.*.load (default: those compared)");
    command.flag("--json", options->json, "Print the report as JSON");
    command.flag("--fit", options->fit, "Adjust parameters on one stretch, and measure the error on another");
    command.option(
        "--parameter", options->parameters,
        "NAME or KEY, then optionally =LOWEST..HIGHEST; may be repeated (default: all under [fit])");
    command.option("--fit-on", options->fit_on, "FROM..TO (default: the setup's, or else the first half)");
    command.option("-o,--output", options->output, "Write the setup with its fitted values to this file");
    command.flag("--force", options->force, "Let --output replace a file");
    command.option("--jobs", options->jobs, "Threads for the fit (default: all cores)");
    command.footer("Examples:\n  driveloop new comparison setup.toml\n"
                   "  driveloop compare setup.toml log.csv --report log.html\n"
                   "  driveloop compare setup.toml log.csv --fit --parameter vehicle.body.drag_area");
    command.action([options] { return compare(*options); });
}

} // namespace driveloop
