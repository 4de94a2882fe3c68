#include "io/files/csv_log.h"
#include "io/files/signal_selection.h"
#include "io/recording/recording_reader.h"
#include "io/text/units.h"
#include "tools/cli/command.h"
#include "tools/cli/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace driveloop {
namespace {

struct ExportOptions {
    std::string recording;
    std::string csv;
    std::string signals;
    std::string rate;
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

ExitStatus export_csv(const ExportOptions& options) {
    RecordingReader recording(options.recording);
    const RecordedRun& run = recording.run();
    if (std::error_code absent; std::filesystem::equivalent(options.recording, options.csv, absent)) {
        throw BadInput({"--csv"}, options.csv + " is the recording itself", "Name another file.");
    }
    const std::vector<SignalId> signals = select_signals(run.table, options.signals);
    const double rate = row_rate(options.rate, run);
    // Damage is found first, so that it leaves no half of a CSV file in the place of a whole one.
    summarise_recording(options.recording);

    CsvLog log(options.csv, run.table, signals, rate);
    while (const auto sample = recording.next_sample()) {
        while (!log.await_ready()) {
        }
        log.write({.index = sample->tick,
                   .time = static_cast<double>(sample->tick) * run.step,
                   .signals = sample->values});
    }
    const CsvLogReport report = log.close();
    if (!report.trouble().empty()) {
        throw std::runtime_error(options.csv + ": " + report.trouble());
    }
    if (const std::string gaps = describe_gaps(recording.extent()); !gaps.empty()) {
        fmt::print(stderr, "{}: {}\n", options.recording, gaps);
    }
    if (options.csv != "-") {
        fmt::print("Wrote {} rows to {}\n", report.rows, options.csv);
    }
    return ExitStatus::done;
}

} // namespace

void declare_export(const Command& program) {
    const auto options = std::make_shared<ExportOptions>();
    const Command command = program.subcommand("export", "Write the signals of a recording to a CSV file");
    command.option("FILE", options->recording, "A recording");
    command.require("FILE");
    command.option("--csv", options->csv, "The file to write, or - for standard output");
    command.require("--csv");
    command.option("--signals", options->signals, "The signals, as A,B,wheel.*.speed; '*' gives all");
    command.option("--csv-rate", options->rate, "Rows a second (100), up to the rate that was recorded");
    command.footer("Example: driveloop export drive.mcap --csv drive.csv --signals body.speed,gearbox.gear");
    command.action([options] { return export_csv(*options); });
}

} // namespace driveloop
