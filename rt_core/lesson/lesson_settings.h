#pragma once

#include "rt_core/lesson/lesson_result.h"
#include "rt_core/scenario/scenario_settings.h"
#include "rt_core/signals/signal_table.h"
#include "rt_core/terrain/plan.h"

#include <array>

namespace driveloop {

/// Words for the trainee. The signal `lesson.prompt` is an index among a lesson's.
struct LessonPrompt {
    enum class Kind : std::uint8_t { instruction, warning, passed, failed };

    std::string text;
    Kind kind = Kind::instruction;
};

/// A rectangle on the ground, such as a bay or a stop line, against which one unit's outline is measured.
struct MarkedArea {
    enum class Paint : std::uint8_t { outline, fill, none };
    /// Its variables, from `first_variable` on.
    enum Variable : std::uint8_t { inside, touched, ahead, behind, left, right, angle };

    std::string name;
    std::string label; ///< to write on it; may be empty
    PlanPose pose;     ///< of its centre, world frame
    double length = 0; ///< m, along its heading
    double width = 0;  ///< m
    Paint paint = Paint::outline;
    std::array<std::uint8_t, 3> colour{255, 255, 255}; ///< sRGB
    std::size_t unit = 0;
    std::size_t first_variable = 0;
};

/// A unit as seen from above: the signals of its pose, and the box round its shapes from its centre of
/// gravity.
struct UnitOutline {
    SignalId x = 0, y = 0, yaw = 0;
    PlanBox box;

    [[nodiscard]] PlanPose pose(std::span<const double> signals) const noexcept {
        return {signals[x], signals[y], signals[yaw]};
    }
};

/// A value as people read it: the SI one × scale + offset.
struct ShownUnit {
    std::string symbol;
    double scale = 1;
    double offset = 0;
};

/// A number in a sentence, which the drive supplies.
struct LessonFigure {
    /// `at` and `before` are the ticks in which, and before which, its rule was first broken.
    enum class Kind : std::uint8_t { at, before, last, greatest, least, mean, total };

    Kind kind = Kind::at;
    Expression expression;
    StepWindow goals; ///< in which it is watched
    std::size_t rule = 0;
    ShownUnit unit;
};

/// Words, with one of the lesson's figures between each two pieces.
struct LessonSentence {
    std::vector<std::string> pieces{""};
    std::size_t first_figure = 0;
};

/// A named expression, worked out in every tick.
struct LessonValue {
    Expression expression;
    double lag = 0; ///< s, of a first-order filter
    std::size_t variable = 0;
};

struct LessonGoal {
    std::string name;
    std::string title;
    std::size_t prompt = 0;
    Expression condition;
    double hold = 0;                  ///< s for which it must be true
    std::size_t reached_variable = 0; ///< `goal.NAME.reached`
    std::vector<Assignment> sets;     ///< in every tick while it is the goal
    std::vector<Assignment> captures; ///< as it becomes the goal
};

/// A prompt that takes the place of the goal's while its condition holds.
struct LessonHint {
    Expression condition;
    StepWindow goals;
    std::size_t prompt = 0;
};

struct LessonRule {
    static constexpr int most_times = 20;

    std::string name;
    std::string title;
    std::size_t prompt = 0;
    Expression breach;
    StepWindow goals;
    bool on_reaching = false; ///< it is judged only in the ticks in which those goals are reached
    double longer_than = 0;   ///< s
    int points = 0;           ///< for each time
    int times = 1;            ///< the most that count
    bool fails = false;
    bool ends = false;
    Incident incident = Incident::none;
    LessonSentence cause;
    LessonSentence avoided; ///< what a rerun that keeps the rule did instead
    std::string advice;
};

struct LessonPlot {
    std::string title;
    Expression expression;
    ShownUnit unit;
};

/// Another way to have driven, for a debrief to try: inputs that are set from the beginning of a goal.
struct LessonChange {
    std::string name;
    std::string text; ///< such as "With the retarder on"
    std::size_t from_goal = 0;
    std::vector<Assignment> sets;
};

struct LessonSettings {
    /// The lesson's own variables, from `first_variable` on.
    enum Variable : std::uint8_t { goal_time, goal_distance, route_distance, route_offset, route_angle };
    /// Its first prompts.
    enum Prompt : std::uint8_t { no_prompt, passed_prompt, failed_prompt };

    std::string title;
    std::string briefing; ///< plain text; a blank line parts paragraphs
    int revision = 1;
    int pass_mark = 0;
    double time_limit = 0; ///< s

    std::vector<LessonPrompt> prompts;
    std::vector<MarkedArea> areas;
    std::shared_ptr<const GroundPath> route; ///< the line to drive, world frame; may be null
    std::vector<UnitOutline> outlines;       ///< one for each unit

    std::vector<LessonValue> values;
    std::vector<LessonGoal> goals; ///< in the order in which they must be reached
    std::vector<LessonHint> hints;
    std::vector<LessonRule> rules;
    std::vector<LessonFigure> figures;
    std::size_t first_variable = 0;

    std::vector<LessonPlot> plots;
    bool plots_by_route = false; ///< against the distance along it, and not the time
    std::vector<LessonChange> changes;
    std::vector<std::string> scripts; ///< the names of its scripted drives
    std::string reference;            ///< the one that a debrief compares with; may be empty
    std::string script;               ///< the one that drives in this run; empty for a trainee
};

} // namespace driveloop
