#pragma once

#include "rt_core/scenario/dwell_series.h"
#include "rt_core/scenario/judge.h"
#include "rt_core/scenario/path.h"

#include <memory>

namespace driveloop {

struct LessonSettings;

/// The first of a scenario's variables. The ground's friction under each wheel follows, then the named
/// values.
struct ScenarioVariable {
    enum Index : std::uint8_t {
        time,
        step_time,
        step_distance,
        step_done,
        path_distance,
        path_error,
        ground_friction,
        first_wheel_friction,
    };
};

/// When a step begins, or the scenario ends: once all that is given holds. With nothing given, once the step
/// before is done.
struct StepTrigger {
    std::optional<double> at;             ///< s of the run
    std::optional<double> after;          ///< s since the step before began
    std::optional<double> after_distance; ///< m since the step before began
    std::optional<Expression> when;
    std::string when_text;
    std::optional<double> timeout; ///< s of waiting after which the scenario is given up

    [[nodiscard]] bool is_given() const noexcept { return at || after || after_distance || when; }
};

/// Its expressions are worked out as the step begins.
struct PedalAction {
    PedalTask::Kind kind = PedalTask::Kind::coast;
    Expression pedal;
    std::optional<Expression> acceleration;
    Expression speed;
    WheelRatios ratios;
};

struct SteerAction {
    SteerProfile profile;
    Expression angle;
};

struct PathAction {
    std::shared_ptr<const GroundPath> path;
    bool from_here = false;
    bool stop_at_end = false;
};

/// An input signal, or a variable, and its value.
struct Assignment {
    std::size_t target = 0;
    Expression value;
};

struct StepSettings {
    std::string name;
    StepTrigger trigger;
    std::optional<PedalAction> pedals;
    std::optional<SteerAction> steer;
    std::optional<PathAction> follow;
    bool dwell_series = false;
    std::vector<Assignment> sets;     ///< in every tick of the step
    std::vector<Assignment> captures; ///< as it begins
};

struct ScenarioSettings {
    std::vector<StepSettings> steps;
    StepTrigger end;
    std::optional<DwellSettings> dwell_series;
    std::vector<double> variables; ///< as they are at the start
    std::vector<MeasureSettings> measures;
    std::vector<CheckSettings> checks;
    /// The steps of each of the model's other vehicles. Their expressions use the world's signals too.
    std::vector<ScenarioSettings> others;
    std::shared_ptr<const LessonSettings> lesson; ///< null unless it is one

    /// Whether it has an end of its own, and does not just watch what others do.
    [[nodiscard]] bool has_end() const noexcept { return !steps.empty() || end.is_given(); }
};

} // namespace driveloop
