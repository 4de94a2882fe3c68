#pragma once

#include "rt_core/lesson/examiner.h"
#include "rt_core/scenario/path_follower.h"
#include "rt_core/scenario/scenario_settings.h"
#include "rt_core/signals/script_port.h"

namespace driveloop {

struct ScenarioResult {
    struct Step {
        std::string name;
        double time = not_known; ///< s at which it began
    };
    struct Value {
        MeasureSettings measure;
        double value = not_known; ///< SI
    };

    std::vector<Step> steps;
    std::vector<Value> values;
    std::vector<CheckResult> checks;
    std::optional<DwellResult> dwell_series;
    std::optional<LessonResult> lesson;
    std::string unfinished; ///< why it did not reach its end; empty if it did

    [[nodiscard]] bool passed() const;
};

/// Goes through a scenario's steps, and keeps its measures and checks.
///
/// A step's pedal action lasts until another step has one, and so does its steering. Steps begin at the end
/// of a tick, on that tick's signals, and act from the next.
class Scenario final : public ScriptPort {
public:
    /// With `outlasted`, something else says when the run ends, and only an explicit end stops the judging.
    Scenario(const Simulation& simulation, ScenarioSettings settings, bool outlasted = false);

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    [[nodiscard]] bool finished() const noexcept override {
        return (examiner_ ? lesson_over() : ended_) || given_up_;
    }
    [[nodiscard]] bool given_up() const noexcept { return given_up_; }
    [[nodiscard]] bool lesson_over() const noexcept { return examiner_ && examiner_->over(); }
    /// Null unless it is a lesson.
    [[nodiscard]] const Examiner* examiner() const noexcept { return examiner_ ? &*examiner_ : nullptr; }
    /// What its expressions read besides the signals.
    [[nodiscard]] std::span<const double> variables() const noexcept { return variables_; }

    /// Outside the tick.
    [[nodiscard]] ScenarioResult result() const;

private:
    enum class Hands : std::uint8_t { off, robot, path };

    /// A wheel's place from its unit's centre of gravity, and that unit's signals of pose.
    struct WheelPlace {
        SignalId x, y, yaw;
        double ahead = 0; ///< m
        double left = 0;
    };

    /// The tick as its own vehicle sees it. It also keeps the whole, for expressions and inputs.
    Tick own_part(const Tick& world) noexcept;
    void drive(Tick& tick) noexcept;
    void watch(const Tick& tick) noexcept;
    [[nodiscard]] ExpressionValues values() const noexcept { return {world_.signals, variables_}; }
    [[nodiscard]] const StepSettings* current() const noexcept;
    [[nodiscard]] const StepTrigger& awaited() const noexcept;
    [[nodiscard]] bool step_is_done() const noexcept;
    [[nodiscard]] bool is_due(const StepTrigger& trigger, const ExpressionValues& values) const noexcept;
    [[nodiscard]] std::string why_unfinished() const;
    void prepare_start(Tick& tick) noexcept;
    void begin_pedals(const PedalAction& action, const ExpressionValues& values) noexcept;
    void begin_step(const Tick& tick) noexcept;
    void set_inputs(const StepSettings& step) const noexcept;
    void update_variables(const Tick& tick) noexcept;
    void update_friction(std::span<const double> signals) noexcept;
    void lose_patience(const Tick& tick) noexcept;

    const Model* model_;
    std::shared_ptr<const ScenarioSettings> settings_; ///< its drivers point into them
    bool outlasted_;
    SignalId first_signal_ = 0; ///< of its vehicle's, among the world's
    std::string prefix_;        ///< of their names
    Tick world_;
    SignalId forward_speed_, distance_;
    std::vector<WheelPlace> wheels_;
    std::vector<Scenario> others_;
    std::vector<double> variables_;
    std::vector<double> began_; ///< s, for each step
    Judge judge_;
    Footwork feet_;
    SteeringRobot robot_;
    PathFollower follower_;
    std::optional<DwellSeries> dwell_series_;
    std::optional<Examiner> examiner_;

    std::size_t begun_ = 0;    ///< steps
    std::size_t acted_ = 0;    ///< steps whose inputs have been set at least once
    double step_began_ = 0;    ///< s
    double step_began_at_ = 0; ///< m
    double last_moved_ = 0;    ///< s
    double last_moved_at_ = 0; ///< m
    Hands hands_ = Hands::off;
    bool stopping_at_end_ = false;
    bool in_series_ = false;
    bool ended_ = false;
    bool given_up_ = false;
    bool stuck_ = false;
};

} // namespace driveloop
