#pragma once

#include "rt_core/lesson/lesson_result.h"
#include "rt_core/signals/port.h"
#include "rt_core/world/simulation.h"

namespace driveloop {

struct LessonSettings;
struct LessonSentence;

/// The inputs through which an examiner speaks: `lesson.prompt`, `.goal`, `.score` and `.state`.
std::vector<SignalInfo> lesson_signals();

/// Sits beside a trainee: leads through a lesson's goals, and notes each rule that is broken. A copy is a
/// snapshot, and assigning one of the same lesson allocates nothing.
class Examiner {
public:
    enum class State : std::uint8_t { running, passed, failed };

    Examiner(const Simulation& simulation, std::shared_ptr<const LessonSettings> lesson);

    /// Before the step: gives the lesson's signals, and the inputs that the goal sets.
    void instruct(const Tick& tick, std::span<const double> variables) const noexcept;
    /// After the step. It keeps the lesson's among the scenario's variables.
    void watch(const Tick& tick, std::span<double> variables) noexcept;

    /// The verdict has been given, and has stood long enough to be read and for a crash to play out.
    [[nodiscard]] bool over() const noexcept;
    /// s at which the rule of this index was first broken; not known if it has not been.
    [[nodiscard]] double broken_at(std::size_t rule) const noexcept;

    /// These two are not for the tick. Before the verdict, the result is that of a drive that stops now.
    [[nodiscard]] LessonResult result() const;
    [[nodiscard]] std::string filled(const LessonSentence& sentence) const;

private:
    struct Breaches {
        double spell = 0; ///< s for which it has been broken
        double kept = 0;  ///< s for which it has been kept since one counted
        bool counted = false;
        std::size_t count = 0;
    };
    struct Tally {
        double value = not_known;
        double latest = not_known;
        double ticks = 0;
    };

    void locate(const Tick& tick, std::span<double> variables) noexcept;
    void begin_goal(const Tick& tick, std::span<double> variables) noexcept;
    void judge(std::size_t rule, bool reaching, const ExpressionValues& values) noexcept;
    void tally(const ExpressionValues& values) noexcept;
    void give_hints(const ExpressionValues& values) noexcept;
    void show(std::size_t prompt) noexcept;
    [[nodiscard]] std::size_t prompt() const noexcept;
    [[nodiscard]] int rule_points() const noexcept;
    [[nodiscard]] int unfinished_points() const noexcept;
    [[nodiscard]] bool has_passed() const noexcept;
    [[nodiscard]] std::string verdict(const LessonResult& result) const;

    std::shared_ptr<const LessonSettings> lesson_;
    double step_;
    SignalId first_signal_, distance_;

    State state_ = State::running;
    double time_ = 0;       ///< s
    double decided_at_ = 0; ///< s
    bool cut_short_ = false;
    double along_route_ = 0; ///< m
    std::size_t goal_ = 0;
    double goal_began_ = 0;    ///< s
    double goal_began_at_ = 0; ///< m
    double goal_held_ = 0;     ///< s
    std::size_t shown_ = 0;    ///< the prompt that stands in for the goal's
    double shown_until_ = 0;   ///< s
    std::vector<double> reached_;
    std::vector<Breaches> breaches_;
    std::vector<double> breach_times_; ///< LessonRule::most_times for each rule
    std::vector<Tally> tallies_;
};

} // namespace driveloop
