#include "io/recording/replay.h"
#include "config/reader/recorded_setup.h"
#include "config/reader/setup_reader.h"
#include "io/text/csv_writer.h"
#include "rt_core/world/model.h"
#include "rt_core/world/saved_state.h"
#include "tools/cli/command.h"
#include "tools/cli/commands.h"
#include "tools/dashboard/dashboard.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace driveloop {
namespace {

struct ReplayOptions {
    std::string recording;
    std::vector<std::string> overrides;
    std::string resume_at;
    std::string branch;
    bool json = false;
};

struct Verdict {
    ReplayResult result;
    RecordingExtent extent;                  ///< whole only if nothing differed
    std::optional<std::uint64_t> resumed_at; ///< the tick of the snapshot, if the replay got that far
    std::size_t branch = 0;                  ///< counting from 1
    std::size_t branches = 0;
    bool settings_changed = false;

    [[nodiscard]] bool reached_gap() const { return !result.difference && extent.lost_ticks > 0; }
};

Simulation rebuild(const RecordedRun& run, const std::string& path,
                   const std::vector<std::string>& overrides) {
    // The recorded inputs stand in for the rig and the scripts.
    return Simulation(
        compile(read_setup(load_recorded_setup(run.settings, path + " (its settings)", overrides)).world));
}

double time_of(std::uint64_t tick, const RecordedRun& run) {
    return tidy_time(static_cast<double>(tick) * run.step);
}

std::optional<std::uint64_t> tick_to_resume_at(const ReplayOptions& options, const RecordedRun& run) {
    if (options.resume_at.empty()) {
        return std::nullopt;
    }
    return std::llround(parse_quantity(options.resume_at, Quantity::time, {0, 1e9}, {"--resume-at"}) /
                        run.step);
}

/// Starting afresh in between wipes whatever the snapshot fails to bring back.
void resume_from_snapshot(Simulation& simulation) {
    const SavedState snapshot(simulation);
    std::ranges::fill(simulation.inputs(), 0);
    simulation.start();
    snapshot.restore(simulation);
}

Verdict judge(RecordingReader& recording, const ReplayOptions& options) {
    using namespace std::chrono_literals;
    const RecordedRun& run = recording.run();
    Simulation simulation = rebuild(run, options.recording, options.overrides);
    std::optional<Simulation> original;
    if (!options.overrides.empty()) {
        original = rebuild(run, options.recording, {});
    }

    const bool draws = can_draw();
    auto next_show = std::chrono::steady_clock::now() + 500ms;
    const auto resume_at = tick_to_resume_at(options, run);
    std::optional<std::uint64_t> resumed_at;
    const auto progress = [&](std::uint64_t ticks) {
        if (resume_at && !resumed_at && ticks > *resume_at) {
            resume_from_snapshot(simulation);
            resumed_at = ticks - 1;
        }
        if (const auto now = std::chrono::steady_clock::now(); draws && now >= next_show) {
            next_show = now + 200ms;
            fmt::print(stderr, "{:.0f} s replayed\r", time_of(ticks, run));
        }
    };
    const ReplayResult result =
        replay(recording, {options.recording}, simulation, std::move(original), progress);
    fmt::print(stderr, "{}", draws ? "\x1b[K" : "");
    if (!result.difference) {
        while (recording.next_ticks()) { // past a gap, to count all that is missing
        }
        if (result.ticks == 0) {
            throw BadInput({options.recording}, "the recording was cut short before its first tick",
                           "Record the run again.");
        }
        if (resume_at && resumed_at.value_or(result.ticks) + 1 >= result.ticks) {
            throw BadInput(
                {"--resume-at"},
                fmt::format("the recording can be replayed only up to {} s", time_of(result.ticks - 1, run)),
                "Give an earlier time.");
        }
    }
    return {result, recording.extent(), resumed_at};
}

void print_difference(const Difference& difference, const RecordedRun& run) {
    constexpr std::size_t most_named = 6;
    const std::vector<std::string>& names = difference.signals;
    fmt::print("Differs first at tick {} ({} s)", difference.tick, time_of(difference.tick, run));
    if (!difference.replayed) {
        fmt::print(", in two or more signals that the recording's check bits cannot single out\n");
        return;
    }
    fmt::print(", in {}\n", names.front());
    if (difference.recorded) {
        fmt::print("  recorded  {}\n", *difference.recorded);
    }
    fmt::print("  replayed  {}\n", *difference.replayed);
    if (names.size() > 1) {
        const std::size_t named = std::min(names.size(), most_named);
        fmt::print("  also      {}{}\n", fmt::join(std::span(names).subspan(1, named - 1), ", "),
                   named < names.size() ? fmt::format(" and {} more", names.size() - named) : "");
    }
}

void print_text(const Verdict& verdict, const RecordedRun& run) {
    if (verdict.branches > 1) {
        fmt::print("Branch {} of {}: ", verdict.branch, verdict.branches);
    }
    if (verdict.resumed_at) {
        fmt::print("Resumed from a snapshot at tick {} ({} s)\n", *verdict.resumed_at,
                   time_of(*verdict.resumed_at, run));
    }
    if (const auto& difference = verdict.result.difference) {
        print_difference(*difference, run);
        if (run.program_version != DRIVELOOP_VERSION) {
            fmt::print("It was recorded by driveloop {}, and this is {}.\n", run.program_version,
                       DRIVELOOP_VERSION);
        }
        if (!verdict.settings_changed) {
            fmt::print("Only the build that made a recording is sure to repeat it bit for bit. Any build can "
                       "export what was recorded.\n");
        }
        return;
    }
    fmt::print("Identical, bit for bit{}: {} ticks ({} s) of {} signals\n",
               verdict.reached_gap() ? ", up to the first missing tick" : "", verdict.result.ticks,
               time_of(verdict.result.ticks - 1, run), run.table.size());
    if (const std::string gaps = describe_gaps(verdict.extent); !gaps.empty()) {
        fmt::print("{}\n", gaps);
    }
}

void print_json(const Verdict& verdict, const RecordedRun& run) {
    using Json = nlohmann::ordered_json;
    const auto or_null = [](const std::optional<double>& value) { return value ? Json(*value) : Json(); };
    const auto& difference = verdict.result.difference;
    Json json{{"kind", "replay"},
              {"version", 1},
              {"identical", !difference && !verdict.reached_gap()},
              {"ticks", verdict.result.ticks},
              {"signals", run.table.size()},
              {"branch", verdict.branch},
              {"branches", verdict.branches},
              {"recorded_by", run.program_version},
              {"resumed_at_tick", verdict.resumed_at ? Json(*verdict.resumed_at) : Json()},
              {"difference", nullptr}};
    if (difference) {
        json["difference"] = {{"tick", difference->tick},
                              {"time", time_of(difference->tick, run)},
                              {"signal", difference->signals.empty() ? Json() : Json(difference->signals[0])},
                              {"recorded", or_null(difference->recorded)},
                              {"replayed", or_null(difference->replayed)},
                              {"signals", difference->signals}};
    } else {
        json["lost_ticks"] = verdict.extent.lost_ticks;
        json["cut_short"] = !verdict.extent.closed;
    }
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

/// Replays every branch, or the one asked for, until one is not identical.
ExitStatus replay_file(const ReplayOptions& options) {
    const std::optional<std::size_t> asked = parse_branch(options.branch);
    for (std::size_t branch = asked.value_or(0);; ++branch) {
        RecordingReader recording(options.recording, branch);
        Verdict verdict = judge(recording, options);
        verdict.branch = branch + 1;
        verdict.settings_changed = !options.overrides.empty();
        verdict.branches = recording.rewinds().size() + 1;
        const ExitStatus status = verdict.result.difference ? ExitStatus::check_failed
                                  : verdict.reached_gap()   ? ExitStatus::run_invalid
                                                            : ExitStatus::done;
        const bool last = asked || status != ExitStatus::done || verdict.branch == verdict.branches;
        if (last || !options.json) {
            (options.json ? print_json : print_text)(verdict, recording.run());
        }
        if (last) {
            return status;
        }
    }
}

} // namespace

void declare_replay(const Command& program) {
    const auto options = std::make_shared<ReplayOptions>();
    const Command command =
        program.subcommand("replay", "Run a recording again, and name the first tick and signal that differ");
    command.option("FILE", options->recording, "A recording");
    command.require("FILE");
    command.option("--set", options->overrides, "Change a recorded setting, as KEY=VALUE");
    command.option("--resume-at", options->resume_at,
                   "Take a snapshot at this time, start afresh, restore it and go on");
    command.option("--branch", options->branch,
                   "Of a drive that was rewound: the branch, from 1 (default: each in turn)");
    command.flag("--json", options->json, "Report as JSON");
    command.footer("Example: driveloop replay drive.mcap --set ground.friction=0.5");
    command.action([options] { return replay_file(*options); });
}

} // namespace driveloop
