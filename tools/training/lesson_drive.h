#pragma once

#include "io/recording/recording.h"
#include "rt_core/lesson/lesson_settings.h"
#include "rt_core/scenario/scenario.h"
#include "rt_core/terrain/ground.h"

namespace driveloop {

class RecordingReader;

/// A lesson's world and its examiner, stepped by hand. A copy is a snapshot that can be run on.
class LessonDrive {
public:
    LessonDrive(std::shared_ptr<const Model> model, const ScenarioSettings& scenario)
        : simulation_(std::move(model)), scenario_(simulation_, scenario) {}

    /// Runs the next tick. `set_inputs` takes it, and must give the scenario its turn to read.
    template <typename SetInputs>
    void advance(const SetInputs& set_inputs) {
        Tick next = tick_of(ticks_++);
        set_inputs(next, scenario_);
        next.index == 0 ? simulation_.start() : simulation_.step();
        scenario_.write(next);
        if (listener_ != nullptr) {
            while (!listener_->await_ready()) {
            }
            listener_->write(next);
        }
    }
    /// It sees every tick from now on, and must outlive them.
    void listen(Port& port) noexcept { listener_ = &port; }

    [[nodiscard]] std::uint64_t ticks() const noexcept { return ticks_; } ///< run so far, counting tick 0
    [[nodiscard]] double time() const noexcept {
        return static_cast<double>(ticks_ - 1) * simulation_.step_length();
    }
    [[nodiscard]] const Simulation& simulation() const noexcept { return simulation_; }
    [[nodiscard]] std::span<const double> inputs() noexcept { return simulation_.inputs(); }
    [[nodiscard]] const Scenario& scenario() const noexcept { return scenario_; }
    [[nodiscard]] const Examiner& examiner() const noexcept { return *scenario_.examiner(); }
    [[nodiscard]] ExpressionValues values() const noexcept {
        return {simulation_.signals(), scenario_.variables()};
    }

private:
    Tick tick_of(std::uint64_t index) noexcept {
        return {.index = index,
                .time = static_cast<double>(index) * simulation_.step_length(),
                .inputs = simulation_.inputs(),
                .signals = simulation_.signals()};
    }

    Simulation simulation_;
    Scenario scenario_;
    std::uint64_t ticks_ = 0;
    Port* listener_ = nullptr;
};

/// The recording of a lesson, with its world rebuilt and its inputs at hand for any tick. Of a drive that was
/// rewound it holds the last branch that reached a verdict, or else the last of all.
class RecordedLesson {
public:
    /// Throws BadInput, also for a recording that is not of a lesson.
    explicit RecordedLesson(const std::string& path);

    /// Before tick 0, with no script at the wheel.
    [[nodiscard]] LessonDrive new_drive() const { return {model_, scenario_}; }
    /// Before tick 0, with the script of this name at the wheel.
    [[nodiscard]] LessonDrive scripted_drive(const std::string& script) const;
    /// Runs the drive's next tick as it was recorded.
    void replay_tick(LessonDrive& drive) const;
    /// Whether the drive's last tick has the bits that were recorded.
    [[nodiscard]] bool matches(const LessonDrive& drive) const;

    /// Sets every input, or gives one, as it was at a time in s. Past the end it is as it was last.
    void set_inputs(double time, std::span<double> inputs) const;
    [[nodiscard]] double input(SignalId id, double time) const;

    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    [[nodiscard]] const RecordedRun& run() const noexcept { return run_; }
    [[nodiscard]] const Model& model() const noexcept { return *model_; }
    [[nodiscard]] const GroundSettings& ground() const noexcept { return ground_; }
    [[nodiscard]] const LessonSettings& lesson() const noexcept { return *scenario_.lesson; }
    [[nodiscard]] const std::string& vehicle() const noexcept { return vehicle_; } ///< its description
    [[nodiscard]] std::uint64_t ticks() const noexcept { return digests_.size(); }
    [[nodiscard]] const std::vector<Rewind>& rewinds() const noexcept { return rewinds_; }
    [[nodiscard]] std::size_t branch() const noexcept { return branch_; } ///< the number of rewinds before it
    /// Those at which this branch was taken up again, without any that a later one took back.
    [[nodiscard]] std::vector<Rewind> kept_rewinds() const;
    [[nodiscard]] bool has_verdict() const;
    /// What is missing from the file, as a sentence; empty if nothing is.
    [[nodiscard]] const std::string& gaps() const noexcept { return gaps_; }

private:
    struct InputChange {
        std::uint64_t tick = 0;
        double value = 0;
    };

    void take_branch(RecordingReader& reader);
    void take(const TickBlock& block);

    std::string path_;
    RecordedRun run_;
    std::shared_ptr<const Model> model_;
    GroundSettings ground_;
    ScenarioSettings scenario_;
    std::string vehicle_;
    std::vector<SignalId> ids_;                     ///< the model's, for each recorded signal
    std::vector<std::vector<InputChange>> changes_; ///< by the model's SignalId
    std::vector<std::uint64_t> digests_;
    std::vector<Rewind> rewinds_;
    std::size_t branch_ = 0;
    std::string gaps_;
};

} // namespace driveloop
