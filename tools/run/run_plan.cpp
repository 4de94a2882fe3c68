#include "tools/run/run_plan.h"

#include "config/reader/setup_reader.h"
#include "drivers/cockpit/keyboard_cockpit.h"
#include "io/can/candump.h"
#include "io/files/csv_log.h"
#include "io/files/cycle_file.h"
#include "io/recording/recorder.h"
#include "io/text/strings.h"
#include "rt_core/control/cycle_driver.h"
#include "rt_core/world/model.h"
#include "tools/run/output_paths.h"
#include "tools/view_host/view_host.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace driveloop {
namespace {

/// Checked here as well as by the keys' readers, so that a message names the flag that was typed.
void check_flags(const RunRequest& request) {
    if (!request.duration.empty()) {
        parse_quantity(request.duration, Quantity::time, positive, {"--duration"});
    }
    if (!request.step.empty()) {
        parse_quantity(request.step, Quantity::time, step_range, {"--step"});
    }
    if (!request.clock.empty() && std::ranges::count(clock_names(), lower_case(request.clock)) == 0) {
        throw BadInput({"--clock"}, "there is no clock " + in_quotes(request.clock),
                       "Choose one of: " + joined(clock_names()) + ".");
    }
}

/// The flags that are also keys become overrides, so that a recording holds them.
SetupRequest with_flags(const RunRequest& request) {
    check_flags(request);
    SetupRequest setup = request.setup;
    for (const auto& [key, text] :
         {std::pair{"duration", request.duration}, {"step", request.step}, {"clock", request.clock}}) {
        if (!text.empty()) {
            setup.overrides.push_back(std::string("run.") + key + '=' + text);
        }
    }
    return setup;
}

/// A cycle that begins on the move starts the vehicle at that speed, unless the settings give another.
Document load_with_flying_start(const RunRequest& request) {
    SetupRequest setup = with_flags(request);
    Document document = load_setup(setup);
    const Section run = document.root().section("run");
    const std::string cycle = request.cycle.empty() && run.has("cycle") ? run.path("cycle") : request.cycle;
    // A pipe can be read only once, and that is for the cycle's driver.
    if (std::error_code error;
        document.root().section("start").has("speed") || !std::filesystem::is_regular_file(cycle, error)) {
        return document;
    }
    const double speed = starting_speed(read_cycle(cycle));
    if (speed == 0) {
        return document;
    }
    setup.overrides.push_back(fmt::format("start.speed={}", speed));
    return load_setup(setup);
}

/// Vehicle and ground go by the names of the files that they were written in, which may be one scenario's.
std::string title_of(const Document& document) {
    const auto file = [&](std::string_view part) {
        return std::filesystem::path(document.root().origin(part).file);
    };
    const std::string vehicle = file("vehicle").stem().string();
    return file("vehicle") == file("ground") ? vehicle : vehicle + " on " + file("ground").stem().string();
}

/// With nothing else to drive the vehicle or end the run, a played log does, or the user at the terminal.
void seat_the_user(RunPlan& plan) {
    const RunSettings& run = plan.run;
    if (plan.rig.has_cockpit() || run.duration || !run.inputs.empty() || !run.cycle.empty() ||
        (plan.scenario && plan.scenario->has_end())) {
        return;
    }
    for (const BusRig& bus : plan.rig.buses) {
        if (bus.transport.kind == TransportKind::log) {
            const double length =
                survey_candump(read_text_file(bus.transport.log, candump_size_limit)).duration;
            plan.run.duration = std::max(plan.run.duration.value_or(0), length);
        }
    }
    if (run.duration || (plan.rig.has_live_bus() && !KeyboardCockpit::available())) {
        return;
    }
    const bool view_drives = plan.views && plan.views->can_drive();
    if (!view_drives && !KeyboardCockpit::available()) {
        if (plan.request.supervisor) { // it ends the run, and says that nobody drives
            return;
        }
        throw BadInput({"driveloop run"},
                       "nothing drives the vehicle or ends the run, and there is no terminal",
                       "Give --inputs FILE.csv, --cycle FILE.csv, --duration S or --rig udp. "
                       "On a terminal, the keyboard drives.");
    }
    const Origin origin{"driveloop run"};
    if (std::error_code error; std::filesystem::exists(default_calibration_file(), error)) {
        plan.rig.usb = UsbRig{.settings = {.loop_priority = plan.rig.real_time.priority, .origin = origin},
                              .calibration_file = default_calibration_file()};
    } else if (!view_drives) {
        plan.rig.keyboard = origin;
    }
}

Clock choose_clock(const RunSettings& run, const RigSettings& rig, bool watched) {
    const Clock clock = run.clock.value_or(rig.is_live() || watched ? Clock::realtime : Clock::fast);
    if (clock == Clock::lockstep && rig.base) {
        throw BadInput(run.clock_origin, "a motion base can follow no clock but the real one",
                       "Choose the clock realtime, or leave [platform.base] out of the rig.");
    }
    if (clock == Clock::lockstep && !rig.can_step()) {
        throw BadInput(run.clock_origin,
                       "the lockstep clock needs a peer on UDP, or an ECU that answers, to set the pace",
                       "Add --rig udp or --rig abs_ecu, or choose the clock realtime or fast.");
    }
    if (clock == Clock::fast && rig.is_live()) {
        throw BadInput(
            run.clock_origin, "no cockpit, platform or ECU can keep up with the fast clock",
            "Choose the clock realtime, or leave out the rig and give --inputs, --cycle or --duration.");
    }
    return clock;
}

double read_csv_rate(const RunRequest& request) {
    if (request.csv.empty() && !(request.signals.empty() && request.csv_rate.empty())) {
        throw BadInput({request.signals.empty() ? "--csv-rate" : "--signals"},
                       "there is no CSV file to write", "Add --csv FILE.");
    }
    return request.csv_rate.empty()
               ? CsvLog::usual_rate
               : parse_quantity(request.csv_rate, Quantity::frequency, positive, {"--csv-rate"});
}

double read_record_rate(const RunRequest& request) {
    if (request.record_rate.empty()) {
        return RecorderSettings{}.sample_rate;
    }
    if (request.record.empty()) {
        throw BadInput({"--record-rate"}, "there is no recording to write", "Add --record FILE.mcap.");
    }
    return parse_quantity(request.record_rate, Quantity::frequency, positive, {"--record-rate"});
}

void check_files(const RunPlan& plan, std::vector<std::string> inputs) {
    inputs.insert(inputs.end(), {plan.run.inputs, plan.run.cycle, default_calibration_file()});
    if (plan.rig.usb) {
        inputs.push_back(plan.rig.usb->calibration_file);
    }
    for (const BusRig& bus : plan.rig.buses) {
        inputs.push_back(bus.transport.log);
    }
    const RunRequest& request = plan.request;
    if (request.record == "-") {
        throw BadInput({"--record"}, "a recording cannot go to standard output",
                       "Name a file, such as drive.mcap.");
    }
    check_outputs({{"--record", request.record}, {"--csv", request.csv == "-" ? "" : request.csv}}, inputs);
}

} // namespace

RunPlan plan_run(const RunRequest& request) {
    const Document document = load_with_flying_start(request);
    const SetupSettings setup = read_setup(document);
    RunPlan plan{.request = request,
                 .title = title_of(document),
                 .rig = setup.rig,
                 .run = setup.run,
                 .scenario = setup.scenario};

    plan.run.inputs = request.inputs.empty() ? plan.run.inputs : request.inputs;
    plan.run.cycle = request.cycle.empty() ? plan.run.cycle : request.cycle;
    plan.run.clock_origin = request.clock.empty() ? plan.run.clock_origin : Origin{"--clock"};
    plan.csv_rate = read_csv_rate(request);
    plan.record_rate = read_record_rate(request);
    plan.views = request.views || request.in_batch ? request.views : open_views(request.view, plan.rig.view);
    seat_the_user(plan);
    plan.clock = choose_clock(plan.run, plan.rig, plan.views != nullptr || request.supervisor != nullptr);
    check_files(plan, document.files());
    plan.settings = document.to_toml();
    plan.notices = assumptions_of(setup.world.ground);
    plan.notices.insert(plan.notices.end(), plan.rig.notices.begin(), plan.rig.notices.end());
    plan.model = compile(setup.world);
    return plan;
}

} // namespace driveloop
