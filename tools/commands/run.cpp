#include "rt_core/lesson/lesson_settings.h"
#include "tools/cli/setup_options.h"
#include "tools/run/conduct.h"
#include "tools/station/run_station.h"
#include "tools/training/lessons.h"

#include <iostream>

namespace driveloop {
namespace {

struct Options {
    RunRequest request;
    std::string drive;
    std::string records;
    bool station = false;
    bool json = false;
};

void announce(const RunPorts& ports, Loop& /*loop*/) {
    if (!ports.udp_address().empty()) {
        std::cerr << "Listening on " + ports.udp_address() + '\n';
    }
}

ExitStatus drive(Options options) {
    if (!options.drive.empty() && options.request.setup.scenario.empty()) {
        throw BadInput({"--drive"}, "there is no lesson to drive",
                       "Name one, as in: run lessons/coupling --drive good");
    }
    if (!options.drive.empty()) {
        read_lesson_entry(options.request.setup.scenario); // which refuses what is not a lesson
        options.request.setup.changes.push_back(
            {{"lesson"},
             {.type = Node::Type::text, .key = "drive", .origin = {"--drive"}, .text = options.drive}});
    }
    if (options.station) {
        return run_station(options.request, options.records, options.json);
    }
    if (!options.records.empty()) {
        throw BadInput({"--records"}, "only the station keeps records",
                       "Add --station, or for a recording write --record.");
    }
    const RunPlan plan = plan_run(options.request);
    if (plan.scenario && plan.scenario->lesson && plan.clock != Clock::fast) {
        std::cerr << plan.scenario->lesson->title + "\n\n" + plan.scenario->lesson->briefing + "\n\n";
    }
    return publish(conduct(plan, announce), options.json);
}

} // namespace

void declare_run(const Command& program) {
    const auto options = std::make_shared<Options>();
    RunRequest& request = options->request;
    const Command run = program.subcommand("run", "Drive a vehicle: by hand, over UDP, or from a file");
    run.option("scenario", request.setup.scenario, "A scenario: a shipped name or a TOML file");
    declare_setup_options(run, request.setup);
    run.option("--inputs", request.inputs, "A CSV file of time and input signals to play");
    run.option("--drive", options->drive, "Let a lesson's script of this name drive, such as good or bad");
    run.option("--cycle", request.cycle, "A CSV or VECTO .vdri file of speeds to follow with the pedals");
    run.option("--duration", request.duration,
               "Simulated time, in s (default: until the scenario, inputs or cycle end)");
    run.option("--step", request.step, "The step, from 0.0001 to 0.005 s (default: 0.001)");
    run.option("--clock", request.clock,
               "realtime, fast or lockstep (default: realtime with a cockpit or an ECU, or fast)");
    run.option("--record", request.record, "Record the run in this MCAP file, for replay and export");
    run.option("--record-rate", request.record_rate,
               "Times a second that --record keeps every signal, for export (default: 100)");
    run.option("--csv", request.csv, "Write signals to this CSV file, in SI; - is standard output");
    run.option("--signals", request.signals, "The signals for --csv, such as body.speed,wheel.*.load");
    run.option("--csv-rate", request.csv_rate, "Rows a second for --csv (default: 100)");
    run.flag("--view", request.view, "Open the 3D view, in which the keys and a gamepad drive");
    run.flag("--station", options->station, "Serve the instructor's station to a browser");
    run.option("--records", options->records,
               "The station's folder of records (default: ~/.local/share/driveloop/records)");
    run.flag("--strict", request.strict,
             "Do not run in real time if the system refuses any real-time request");
    run.flag("--json", options->json, "Print the report as JSON");
    run.footer("Examples:\n"
               "  driveloop run abs_split --vehicle truck\n"
               "  driveloop run --vehicle truck\n"
               "  driveloop run --station --view\n"
               "  driveloop run --cycle udds.csv --csv out.csv --signals body.speed,gearbox.gear\n"
               "  driveloop run --rig udp --record drive.mcap --set \"start.speed=50 km/h\"");
    run.action([options] { return drive(*options); });
}

} // namespace driveloop
