#include "io/can/candump.h"
#include "io/files/csv_log.h"
#include "io/files/signal_selection.h"
#include "io/recording/recording_reader.h"
#include "io/text/strings.h"
#include "io/text/units.h"
#include "tools/cli/command.h"
#include "tools/export/draft_file.h"
#include "tools/export/mdf_export.h"
#include "tools/run/output_paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace driveloop {
namespace {

struct ExportOptions {
    std::string recording;
    std::string csv, mdf, candump;
    std::string signals;
    std::string rate;
    std::string branch;

    /// Says what was written, unless standard output is one of the files.
    void tell(const std::string& what, const std::string& path) const {
        if (csv != "-" && candump != "-") {
            fmt::print("Wrote {} to {}\n", what, path);
        }
    }
};

double row_rate(const std::string& asked, const RecordedRun& run) {
    if (asked.empty()) {
        return std::min(CsvLog::usual_rate, run.sample_rate);
    }
    const Origin flag{"--csv-rate"};
    const double rate = parse_quantity(asked, Quantity::frequency, flag);
    if (rate <= 0 || std::min(rate, 1 / run.step) > run.sample_rate * (1 + 1e-9)) {
        throw BadInput(flag,
                       fmt::format("this recording holds values at {:g} Hz, and cannot give {:g} Hz",
                                   run.sample_rate, rate),
                       fmt::format("Ask for a rate above 0 and up to {:g} Hz.", run.sample_rate));
    }
    return rate;
}

void check_paths(const ExportOptions& options) {
    if (options.csv.empty() && options.mdf.empty() && options.candump.empty()) {
        throw BadInput({"driveloop export"}, "there is no file to write",
                       "Give --csv FILE, --mdf FILE.mf4 or --candump FILE.log.");
    }
    if (options.csv.empty() && !options.rate.empty()) {
        throw BadInput({"--csv-rate"}, "there is no CSV file to write", "Add --csv FILE.");
    }
    if (options.mdf == "-" || (options.csv == "-" && options.candump == "-")) {
        throw BadInput({options.mdf == "-" ? "--mdf" : "--candump"}, "this cannot go to standard output",
                       "Name a file.");
    }
    std::vector<OutputPath> outputs{
        {"--csv", options.csv}, {"--mdf", options.mdf}, {"--candump", options.candump}};
    std::erase_if(outputs, [](const OutputPath& output) { return output.path == "-"; });
    for (const OutputPath& output : outputs) {
        if (std::error_code absent; std::filesystem::equivalent(options.recording, output.path, absent)) {
            throw BadInput({output.flag}, output.path + " is the recording itself", "Name another file.");
        }
    }
    check_outputs(outputs, {});
}

void write_csv(const ExportOptions& options, const std::vector<SignalId>& signals, double rate) {
    RecordingReader recording(options.recording, parse_branch(options.branch));
    CsvLog log(options.csv, recording.run().table, signals, rate);
    while (const auto sample = recording.next_sample()) {
        while (!log.await_ready()) {
        }
        log.write({.index = sample->tick,
                   .time = static_cast<double>(sample->tick) * recording.run().step,
                   .signals = sample->values});
    }
    const CsvLogReport report = log.close();
    if (!report.trouble().empty()) {
        throw std::runtime_error(options.csv + ": " + report.trouble());
    }
    options.tell(fmt::format("{} rows", report.rows), options.csv);
}

void write_mdf(const ExportOptions& options, const std::vector<SignalId>& signals) {
    DraftFile file(options.mdf);
    const MdfCounts counts =
        export_mdf(options.recording, parse_branch(options.branch), signals, file.stream());
    file.keep();
    options.tell(fmt::format("{} samples of {} signals{}", counts.samples, signals.size(),
                             counts.frames > 0 ? fmt::format(" and {} frames", counts.frames) : ""),
                 options.mdf);
}

void write_candump(const ExportOptions& options) {
    RecordingReader recording(options.recording, parse_branch(options.branch));
    const RecordedRun& run = recording.run();
    std::optional<DraftFile> file;
    std::ostream& out = options.candump == "-" ? std::cout : file.emplace(options.candump).stream();
    std::uint64_t count = 0;
    while (const auto frames = recording.next_frames()) {
        for (const BusFrame& entry : *frames) {
            out << candump_line(static_cast<double>(entry.tick) * run.step,
                                replaced(run.buses.at(entry.bus), " ", "_"), entry.frame)
                << '\n';
        }
        count += frames->size();
    }
    if (file) {
        file->keep();
    } else if (!std::cout.flush()) {
        throw std::runtime_error("standard output could not take the frames");
    }
    options.tell(fmt::format("{} frames", count), options.candump);
}

ExitStatus export_all(const ExportOptions& options) {
    RecordingReader recording(options.recording, parse_branch(options.branch));
    const RecordedRun& run = recording.run();
    check_paths(options);
    const std::vector<SignalId> signals = select_signals(run.table, options.signals);
    const double rate = row_rate(options.rate, run);
    if (!options.candump.empty() && run.buses.empty()) {
        throw BadInput({options.recording}, "this run had no CAN bus, so there are no frames to export",
                       "Record a run whose rig has a bus.");
    }
    // Damage is found first, so that it leaves no half of a file in the place of a whole one.
    while (recording.next_ticks()) {
    }

    if (!options.csv.empty()) {
        write_csv(options, signals, rate);
    }
    if (!options.mdf.empty()) {
        write_mdf(options, options.signals.empty() ? select_signals(run.table, "*") : signals);
    }
    if (!options.candump.empty()) {
        write_candump(options);
    }
    if (const std::string gaps = describe_gaps(recording.extent()); !gaps.empty()) {
        fmt::print(stderr, "{}: {}\n", options.recording, gaps);
    }
    if (options.branch.empty() && !recording.rewinds().empty()) {
        fmt::print(stderr, "{}: {} This is the last; --branch chooses another.\n", options.recording,
                   describe_branches(recording));
    }
    return ExitStatus::done;
}

} // namespace

void declare_export(const Command& program) {
    const auto options = std::make_shared<ExportOptions>();
    const Command command =
        program.subcommand("export", "Write a recording as CSV, MDF 4.1 or a candump log");
    command.option("FILE", options->recording, "A recording");
    command.require("FILE");
    command.option("--csv", options->csv, "Write signals to this CSV file; - is standard output");
    command.option("--mdf", options->mdf, "Write signals and CAN frames to this MDF 4.1 file");
    command.option("--candump", options->candump,
                   "Write CAN frames to this candump log; - is standard output");
    command.option("--signals", options->signals,
                   "The signals, as A,B,wheel.*.speed; '*' gives all, which is the default for --mdf");
    command.option("--csv-rate", options->rate, "Rows a second (100), up to the rate that was recorded");
    command.option("--branch", options->branch,
                   "Of a drive that was rewound: the branch, from 1 (default: the last)");
    command.footer("Examples:\n"
                   "  driveloop export drive.mcap --csv drive.csv --signals body.speed,gearbox.gear\n"
                   "  driveloop export drive.mcap --mdf drive.mf4 --candump drive.log");
    command.action([options] { return export_all(*options); });
}

} // namespace driveloop
