#include "rt_core/lesson/examiner.h"

#include "rt_core/lesson/lesson_settings.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {
namespace {

constexpr double aftermath = 3;    // s that the run goes on after the verdict
constexpr double reading_time = 3; // s that a warning stays
constexpr double recovery = 1;     // s for which a rule must be kept before a new breach counts

enum Signal : std::uint8_t { prompt_signal, goal_signal, score_signal, state_signal };

bool is_open(const StepWindow& goals, std::size_t goal) noexcept {
    return goals.empty() || std::ranges::binary_search(goals, goal);
}

/// A box of the frame `from`, as the box round it in the frame `to`.
PlanBox seen_in(const PlanFrame& to, const PlanFrame& from, const PlanBox& box) noexcept {
    PlanBox seen;
    for (const PlanPoint corner : {box.low, box.high, {box.low.x, box.high.y}, {box.high.x, box.low.y}}) {
        seen.include(to.to_own(from.to_world(corner)));
    }
    return seen;
}

void measure_against(const MarkedArea& area, const PlanPose& pose, const PlanBox& outline,
                     std::span<double> out) noexcept {
    const PlanFrame area_frame(area.pose);
    const PlanFrame unit_frame(pose);
    const PlanBox own = PlanBox::centred(area.length, area.width);
    const PlanBox unit = seen_in(area_frame, unit_frame, outline);
    out[MarkedArea::inside] = as_number(own.contains(unit.low) && own.contains(unit.high));
    // Two rectangles are apart only if an axis of one of them parts them.
    out[MarkedArea::touched] =
        as_number(own.meets(unit) && outline.meets(seen_in(unit_frame, area_frame, own)));
    out[MarkedArea::ahead] = own.high.x - unit.high.x;
    out[MarkedArea::behind] = unit.low.x - own.low.x;
    out[MarkedArea::left] = own.high.y - unit.high.y;
    out[MarkedArea::right] = unit.low.y - own.low.y;
    out[MarkedArea::angle] = wrapped_angle(pose.heading - area.pose.heading);
}

} // namespace

std::vector<SignalInfo> lesson_signals() {
    return {{"lesson.prompt", "1", "the lesson's words for the trainee, by their number; 0 for none",
             whole_number, 0, 1e6},
            {"lesson.goal", "1", "the goal that is being worked on, counted from 1", whole_number, 0, 1e6},
            {"lesson.score", "1", "100 less the deductions so far", whole_number, 0, 100},
            {"lesson.state", "1", "0 running, 1 passed, 2 failed", whole_number, 0, 2}};
}

Examiner::Examiner(const Simulation& simulation, std::shared_ptr<const LessonSettings> lesson)
    : lesson_(std::move(lesson)), step_(simulation.step_length()),
      first_signal_(simulation.table().id("lesson.prompt")),
      distance_(simulation.table().id("body.distance")), reached_(lesson_->goals.size(), not_known),
      breaches_(lesson_->rules.size()),
      breach_times_(lesson_->rules.size() * LessonRule::most_times, not_known),
      tallies_(lesson_->figures.size()) {}

bool Examiner::over() const noexcept {
    return state_ != State::running && time_ >= decided_at_ + aftermath;
}

double Examiner::broken_at(std::size_t rule) const noexcept {
    return breach_times_[rule * LessonRule::most_times];
}

std::size_t Examiner::prompt() const noexcept {
    if (state_ != State::running) {
        return state_ == State::passed ? LessonSettings::passed_prompt : LessonSettings::failed_prompt;
    }
    return time_ < shown_until_ ? shown_ : lesson_->goals[goal_].prompt;
}

void Examiner::show(std::size_t prompt) noexcept {
    shown_ = prompt;
    shown_until_ = time_ + reading_time;
}

void Examiner::instruct(const Tick& tick, std::span<const double> variables) const noexcept {
    const std::size_t goal = std::min(goal_, lesson_->goals.size() - 1);
    for (const Assignment& set : lesson_->goals[goal].sets) {
        if (const double value = set.value({tick.signals, variables}); std::isfinite(value)) {
            tick.inputs[set.target] = value;
        }
    }
    const int points = rule_points() + (state_ == State::running ? 0 : unfinished_points());
    const std::span<double> own = tick.inputs.subspan(first_signal_);
    own[prompt_signal] = static_cast<double>(prompt());
    own[goal_signal] = static_cast<double>(goal + 1);
    own[score_signal] = std::max(100 - points, 0);
    own[state_signal] = static_cast<double>(state_);
}

void Examiner::locate(const Tick& tick, std::span<double> variables) noexcept {
    const std::span<double> own = variables.subspan(lesson_->first_variable);
    own[LessonSettings::goal_time] = time_ - goal_began_;
    own[LessonSettings::goal_distance] = tick.signals[distance_] - goal_began_at_;
    if (const GroundPath* route = lesson_->route.get()) {
        const PlanPose at = lesson_->outlines.front().pose(tick.signals);
        const GroundPose pose{at.x, at.y, at.heading};
        // Moving on from the last place keeps to the right branch where a route crosses itself.
        along_route_ += limited(pose.seen_from(route->at(along_route_).pose).x, 1);
        const GroundPose offset = pose.seen_from(route->at(along_route_).pose);
        own[LessonSettings::route_distance] = along_route_;
        own[LessonSettings::route_offset] = offset.y;
        own[LessonSettings::route_angle] = wrapped_angle(offset.heading);
    }
    for (const MarkedArea& area : lesson_->areas) {
        const UnitOutline& outline = lesson_->outlines[area.unit];
        measure_against(area, outline.pose(tick.signals), outline.box,
                        variables.subspan(area.first_variable));
    }
    for (const LessonValue& value : lesson_->values) {
        const double now = value.expression({tick.signals, variables});
        double& kept = variables[value.variable];
        kept = value.lag > 0 && std::isfinite(kept) ? blend(kept, now, step_ / (value.lag + step_)) : now;
    }
}

void Examiner::begin_goal(const Tick& tick, std::span<double> variables) noexcept {
    goal_began_ = time_;
    goal_began_at_ = tick.signals[distance_];
    goal_held_ = 0;
    for (const Assignment& capture : lesson_->goals[goal_].captures) {
        variables[capture.target] = capture.value({tick.signals, variables});
    }
}

void Examiner::judge(std::size_t rule, bool reaching, const ExpressionValues& values) noexcept {
    const LessonRule& settings = lesson_->rules[rule];
    Breaches& breaches = breaches_[rule];
    if (!is_open(settings.goals, goal_) || (settings.on_reaching && !reaching) ||
        !settings.breach.holds(values)) {
        breaches.spell = 0;
        breaches.kept += step_;
        breaches.counted = breaches.counted && breaches.kept < recovery;
        return;
    }
    if (breaches.spell == 0 && breaches.count == 0) {
        for (std::size_t i = 0; i < tallies_.size(); ++i) {
            const LessonFigure& figure = lesson_->figures[i];
            if (figure.rule == rule && figure.kind <= LessonFigure::Kind::before) {
                tallies_[i].value =
                    figure.kind == LessonFigure::Kind::at ? figure.expression(values) : tallies_[i].latest;
            }
        }
    }
    breaches.spell += step_;
    breaches.kept = 0;
    if (breaches.counted || breaches.spell < settings.longer_than + step_ / 2) {
        return;
    }
    breaches.counted = true;
    show(settings.prompt);
    cut_short_ = cut_short_ || settings.ends;
    if (breaches.count < static_cast<std::size_t>(settings.times)) {
        breach_times_[rule * LessonRule::most_times + breaches.count++] = time_ - (breaches.spell - step_);
    }
}

void Examiner::tally(const ExpressionValues& values) noexcept {
    using Kind = LessonFigure::Kind;
    const std::size_t goal = std::min(goal_, lesson_->goals.size() - 1);
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
        const LessonFigure& figure = lesson_->figures[i];
        if (figure.kind == Kind::at || (figure.kind != Kind::before && !is_open(figure.goals, goal))) {
            continue;
        }
        const double now = figure.expression(values);
        if (std::isnan(now)) {
            continue;
        }
        Tally& kept = tallies_[i];
        kept.latest = now;
        const bool first = ++kept.ticks == 1;
        if (figure.kind == Kind::total) {
            kept.value = (first ? 0 : kept.value) + now * step_;
        } else if (figure.kind == Kind::mean && !first) {
            kept.value += (now - kept.value) / kept.ticks;
        } else if (figure.kind != Kind::before && (first || figure.kind == Kind::last ||
                                                   (figure.kind == Kind::greatest) == (now > kept.value))) {
            kept.value = now;
        }
    }
}

void Examiner::give_hints(const ExpressionValues& values) noexcept {
    for (const LessonHint& hint : lesson_->hints) {
        if ((time_ >= shown_until_ || shown_ == hint.prompt) && is_open(hint.goals, goal_) &&
            hint.condition.holds(values)) {
            show(hint.prompt);
            return;
        }
    }
}

void Examiner::watch(const Tick& tick, std::span<double> variables) noexcept {
    const ExpressionValues values{tick.signals, variables};
    time_ = tick.time;
    for (std::size_t i = 0; i < reached_.size(); ++i) {
        variables[lesson_->goals[i].reached_variable] = as_number(i < goal_);
    }
    locate(tick, variables);
    if (state_ != State::running) {
        tally(values);
        return;
    }
    if (tick.index == 0) {
        begin_goal(tick, variables);
    }
    const LessonGoal& goal = lesson_->goals[goal_];
    goal_held_ = goal.condition.holds(values) ? goal_held_ + step_ : 0;
    const bool reaching = goal_held_ > goal.hold + step_ / 2;
    for (std::size_t rule = 0; rule < breaches_.size(); ++rule) {
        judge(rule, reaching, values);
    }
    tally(values);
    give_hints(values);
    if (reaching && !cut_short_) {
        reached_[goal_++] = time_;
        if (goal_ < reached_.size()) {
            begin_goal(tick, variables);
        }
    }
    if (cut_short_ || goal_ == reached_.size() || time_ >= lesson_->time_limit) {
        state_ = has_passed() ? State::passed : State::failed;
        decided_at_ = time_;
    }
}

} // namespace driveloop
