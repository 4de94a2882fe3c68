#include "tools/cueing/motion_report.h"

#include "config/reader/recorded_setup.h"
#include "config/reader/setup.h"
#include "config/reader/setup_reader.h"
#include "io/files/stored_file.h"
#include "io/recording/replay.h"
#include "tools/cueing/cueing_study.h"
#include "tools/cueing/washout_fit.h"
#include "tools/dashboard/dashboard.h"
#include "tools/report/report_paths.h"
#include "tools/run/output_paths.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

constexpr double judging_step = 0.005; // s
constexpr double shortest_drive = 1;   // s

struct ReportOptions {
    std::string recording;
    SetupRequest setup;
    std::string scale = "0.5";
    std::string branch;
    std::string report;
    bool no_fit = false;
    bool fit_tilt = false;
    bool json = false;
};

void show_progress(const std::string& text) {
    if (can_draw()) {
        fmt::print(stderr, "\x1b[K{}\r", text);
    }
}

/// Runs the recording again, since it holds only samples of the signals. Gives what its platform did.
PoseLog replay_rides(RecordingReader& recording, const WorldSettings& world, CueingStudy& study) {
    const auto stride = static_cast<std::uint64_t>(std::max(std::lround(judging_step / world.step), 1L));
    const double share = 1 / static_cast<double>(stride);
    Simulation simulation(compile(world));
    study.log.step = world.step * static_cast<double>(stride);
    PoseLog platform;
    Ride mean{.specific_force = {}};
    const ReplayResult result =
        replay(recording, {study.recording}, simulation, std::nullopt, [&](std::uint64_t ticks) {
            if (ticks == 1) { // the start, before any step
                return;
            }
            const Ride ride = ride_of(simulation.model(), simulation.state());
            const LimiterState& limiter = (*simulation.state().platform).limiter;
            mean.specific_force += share * ride.specific_force;
            mean.angular_velocity += share * ride.angular_velocity;
            mean.speed += share * ride.speed;
            platform.limited_time += limiter.limited ? world.step : 0;
            if ((ticks - 1) % stride == 0) {
                study.log.rides.push_back(std::exchange(mean, {.specific_force = {}}));
                platform.poses.push_back(limiter.pose);
            }
            if (ticks % 50000 == 0) {
                show_progress(fmt::format("{:.0f} s replayed", static_cast<double>(ticks) * world.step));
            }
        });
    if (result.difference) {
        throw BadInput(
            {study.recording},
            fmt::format("this program does not repeat the recording from {:g} s on; driveloop {} made it",
                        static_cast<double>(result.difference->tick) * world.step,
                        recording.run().program_version),
            "Use the build that made it. `driveloop replay` names the first difference.");
    }
    if (static_cast<double>(result.ticks) * world.step < shortest_drive) {
        throw BadInput({study.recording}, "the recording holds less than 1 s of unbroken driving",
                       "Record a longer run.");
    }
    while (recording.next_ticks()) { // past a gap, to count all that is missing
    }
    study.gaps = describe_gaps(recording.extent());
    return platform;
}

CueingStudy study_recording(const ReportOptions& options, const std::string& json_path) {
    CueingStudy study;
    study.recording = options.recording;
    study.scale = parse_quantity(options.scale, Quantity::number, {0.01, 2}, {"--scale"});
    study.fitted_tilt_limits = options.fit_tilt;
    RecordingReader recording(options.recording, parse_branch(options.branch));
    const auto recorded = [&](const std::vector<std::string>& overrides) {
        return load_recorded_setup(recording.run().settings, options.recording + " (its settings)",
                                   overrides);
    };
    for (const std::string& setting : options.setup.overrides) {
        if (!setting.starts_with("rig.platform.")) {
            throw BadInput({"--set"}, in_quotes(setting) + " is not a setting of the platform",
                           "The drive stays as it was recorded. Give a key that begins with rig.platform.");
        }
    }
    const Document rig =
        options.setup.rig.empty() ? recorded(options.setup.overrides) : load_setup(options.setup);
    study.rig = *read_setup(rig).world.platform.motion;
    std::vector<std::string> inputs = rig.files();
    inputs.push_back(options.recording);
    check_outputs({{"--report", options.report}, {"--report", json_path}}, inputs);

    const auto add_trial = [&](const char* key, const char* label, PoseLog platform) {
        CueScore score = score_cueing(study.log, platform, study.rig.geometry, study.scale);
        study.trials.push_back({key, label, std::move(platform), std::move(score)});
    };
    PoseLog as_recorded = replay_rides(recording, read_setup(recorded({})).world, study);
    MotionSettings settings = study.rig;
    settings.vibration = {};
    if (options.setup.rig.empty() && options.setup.overrides.empty()) {
        add_trial("rig", "as recorded", std::move(as_recorded));
    } else {
        add_trial("rig", "as set", cue_rides(settings, study.log));
    }
    if (!options.no_fit) {
        show_progress("fitting the washout");
        study.fitted = fit_washout(settings, study.log, study.scale, options.fit_tilt);
        add_trial("fitted", "fitted washout", cue_rides(*study.fitted, study.log));
    }
    settings.kind = CueingKind::predictive;
    settings.gains.fill(study.scale);
    add_trial("predictive", "predictive", cue_rides(settings, study.log));
    show_progress("");
    return study;
}

ExitStatus report(const ReportOptions& options) {
    if (options.no_fit && options.fit_tilt) {
        throw BadInput({"--fit-tilt"}, "--no-fit leaves nothing to fit", "Give only one of the two.");
    }
    const std::string json_path = options.report.empty() ? "" : json_beside(options.report);
    const CueingStudy study = study_recording(options, json_path);
    const std::string json = study_json(study).dump(2) + '\n';
    if (!options.report.empty()) {
        store_file(options.report, study_page(study));
        store_file(json_path, json);
    }
    fmt::print("{}", options.json ? json : study_text(study));
    return ExitStatus::done;
}

} // namespace

void declare_motion_report(const Command& motion) {
    const auto options = std::make_shared<ReportOptions>();
    const Command command = motion.subcommand(
        "report", "From a recording: stroke used, time at the limits, perceived error and fitted gains");
    command.option("RECORDING", options->recording, "A file from `driveloop run --record`");
    command.require("RECORDING");
    command.option("--rig", options->setup.rig,
                   "Cue the drive anew on this rig (default: as it was recorded)");
    command.option("--set", options->setup.overrides,
                   "rig.platform.KEY=VALUE: change a setting; may be repeated");
    command.option("--scale", options->scale, "The share of the vehicle's motion to judge against (0.5)");
    command.flag("--fit-tilt", options->fit_tilt, "Fit the tilt's rate and acceleration too");
    command.flag("--no-fit", options->no_fit, "Fit nothing");
    command.option("--branch", options->branch,
                   "Of a drive that was rewound: the branch, from 1 (default: the last)");
    command.option("--report", options->report, "Write a web page with charts, and JSON beside it");
    command.flag("--json", options->json, "Print the findings as JSON");
    command.footer("Example:\n  driveloop motion report drive.mcap --rig seat_2dof --report seat.html");
    command.action([options] { return report(*options); });
}

} // namespace driveloop
