#include "tools/commissioning/exercise_run.h"

#include "drivers/platform/base_stream.h"
#include "io/text/csv_writer.h"
#include "io/text/strings.h"
#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/ring.h"
#include "rt_core/loop/stop_signals.h"

#include <fmt/core.h>

#include <iostream>

namespace driveloop {
namespace {

constexpr double buffered_time = 10; // s of samples

class ExercisePilot final : public PlatformPilot {
public:
    ExercisePilot(Exercise& exercise, const BaseSettings& base)
        : samples(static_cast<std::size_t>(buffered_time * base.rate)), exercise_(&exercise),
          step_(1 / base.rate), steps_(-static_cast<std::int64_t>(base.fade_time * base.rate) - 2) {}

    PlatformRequest ask(std::int64_t /*now*/) noexcept override {
        playing_ = false;
        if (running_ && !finished && ++steps_ >= 0) {
            const auto cue = exercise_->cue(static_cast<double>(steps_) * step_);
            playing_ = cue.has_value();
            finished = !playing_;
            cue_ = cue.value_or(cue_);
        }
        return {.supply = CueSupply::live,
                .cue = cue_.pose,
                .engage = press.exchange(false),
                .leaving = finished};
    }

    void tell(const PlatformStatus& status, std::int64_t now) noexcept override {
        running_ = status.mode == PlatformMode::running;
        began_ = steps_ <= 0 ? now : began_;
        if (playing_) {
            samples.put({static_cast<double>(steps_) * step_, to_seconds(now - began_), cue_, status.sent,
                         status.base.report.pose, status.base.fresh, status.limited || cue_.limited});
        }
    }

    Ring<ExerciseSample> samples;
    std::atomic<bool> press{false};
    std::atomic<bool> finished{false};

private:
    Exercise* exercise_;
    double step_;
    std::int64_t steps_; ///< from the end of the fade into running
    std::int64_t began_ = 0;
    ExerciseCue cue_;
    bool running_ = false;
    bool playing_ = false;
};

class SampleLog {
public:
    SampleLog(Exercise& exercise, const std::string& path) : exercise_(&exercise) {
        if (path.empty()) {
            return;
        }
        std::vector<std::string> columns{"time"};
        for (const char* prefix : {"platform.sent.", "platform.actual."}) {
            for (const char* axis : pose_names) {
                columns.push_back(std::string(prefix) + axis);
            }
        }
        csv_.emplace(path, columns);
    }

    void take(ExerciseSample sample, bool measured) {
        if (csv_) {
            std::array<double, 13> row{tidy_time(sample.wall_time)};
            std::ranges::copy(sample.sent, &row[1]);
            std::ranges::copy(sample.actual, &row[7]);
            csv_->write_row(row);
        }
        sample.actual = measured ? sample.actual : sample.sent;
        sample.fresh = sample.fresh || !measured;
        exercise_->take(sample);
    }

    /// Gives what went wrong, if anything.
    std::string close() {
        if (csv_) {
            csv_->flush();
        }
        return !csv_ || csv_->error().empty() ? "" : "the CSV file is incomplete: " + csv_->error();
    }

private:
    Exercise* exercise_;
    std::optional<CsvWriter> csv_;
};

void ask_user(TypedLines& typed) {
    std::cerr
        << "Nobody may be on it or near it, and the emergency stop must be in reach. Type yes to go on: ";
    std::optional<std::string> answer;
    while (!answer && !typed.ended()) {
        answer = typed.next(1000);
    }
    if (lower_case(trimmed(answer.value_or(""))) != "yes") {
        std::cerr << '\n';
        throw BadInput({"driveloop motion"}, "nothing was moved, since that was not confirmed",
                       "Type yes when asked, or add --yes.");
    }
}

void wait_a_little() {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

/// Gives whether the base is free of faults. One that is still lowering itself is waited for.
bool prepare(BaseStream& stream, ExercisePilot& pilot, const BaseSettings& base, bool reset) {
    const std::int64_t give_up = monotonic_ns() + static_cast<std::int64_t>(base.patience * ns_per_s);
    while (reset && !stream.status().idle && monotonic_ns() < give_up && !StopSignals::requested()) {
        wait_a_little();
    }
    if (reset && stream.status().fault != PlatformFault::none) {
        std::cerr << "Clearing the " + stream.explain(stream.status()) + '\n';
        pilot.press = true;
        for (int waits = 0; waits < 150 && stream.status().fault != PlatformFault::none; ++waits) {
            wait_a_little();
        }
    }
    return stream.status().fault == PlatformFault::none;
}

} // namespace

ExerciseOutcome run_exercise(Exercise& exercise, const BaseRig& rig, const ExerciseOptions& options) {
    TypedLines typed;
    std::cerr << exercise.announce() + " Ctrl-C parks it.\n";
    if (!options.confirmed) {
        ask_user(typed);
    }
    StopSignals signals;
    signals.forbid_suspending();
    ExercisePilot pilot(exercise, rig.base);
    std::cerr << "Waiting for the base at " + rig.base.link.place() + '\n';
    BaseStream stream(rig.base, rig.geometry(), pilot, rig.priority, StopSignals::requested());
    ExerciseOutcome outcome{.measured = stream.abilities().reports_pose};
    if (!prepare(stream, pilot, rig.base, options.reset)) {
        outcome.trouble =
            fmt::format("the platform began in {}. Remove the cause{}", stream.explain(stream.status()),
                        options.reset ? "" : ", and add --reset");
        return outcome;
    }

    SampleLog log(exercise, options.csv);
    const auto drain = [&] {
        for (; pilot.samples.front() != nullptr; pilot.samples.pop()) {
            log.take(*pilot.samples.front(), outcome.measured);
        }
    };
    pilot.press = true;
    std::string told;
    for (PlatformStatus now = stream.status(); !now.left && now.fault == PlatformFault::none;
         now = stream.status()) {
        if (std::string text = stream.explain(now); text != told) {
            told = std::move(text);
            std::cerr << "Platform " + told + '\n';
        }
        exercise.listen(typed);
        drain();
        wait_a_little();
    }
    stream.close();
    drain();

    const PlatformStatus last = stream.status();
    std::cerr << "Platform " + stream.explain(last) + '\n';
    outcome.missed_steps = last.counts.missed_steps;
    outcome.trouble = log.close();
    if (last.fault != PlatformFault::none) {
        outcome.trouble =
            "the platform is in " + stream.explain(last) + (last.lowered ? "" : ", and not seen parked");
    } else if (!pilot.finished) {
        outcome.trouble = "it was stopped before its end";
    } else if (pilot.samples.lost() > 0) {
        outcome.trouble =
            fmt::format("{} samples were lost, since the host was too busy", pilot.samples.lost());
    }
    return outcome;
}

ExerciseOutcome compute_exercise(Exercise& exercise, const BaseRig& rig, const ExerciseOptions& options) {
    SampleLog log(exercise, options.csv);
    for (std::int64_t steps = 0;; ++steps) {
        const double time = static_cast<double>(steps) / rig.base.rate;
        const auto cue = exercise.cue(time);
        if (!cue) {
            return {.trouble = log.close()};
        }
        log.take({.time = time, .wall_time = time, .asked = *cue, .sent = cue->pose, .limited = cue->limited},
                 false);
    }
}

} // namespace driveloop
