#include "rt_core/lesson/examiner.h"
#include "rt_core/lesson/lesson_settings.h"

#include <charconv>

// The examiner's sums and words.
namespace driveloop {
namespace {

/// With the digits that a driver would quote: 430, 82, 6.5, 0.45.
std::string figure_text(double value, const ShownUnit& unit) {
    const double shown = value * unit.scale + unit.offset;
    if (!(std::abs(shown) < 1e15)) {
        return "(not known)";
    }
    const double size = std::abs(shown);
    const int decimals = size >= 9.95 || (unit.symbol == "%" && size >= 0.5) ? 0 : (size >= 0.995 ? 1 : 2);
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.begin(), digits.end(), shown, std::chars_format::fixed, decimals).ptr;
    std::string text = size < 0.005 ? "0" : std::string(digits.data(), end);
    if (unit.symbol.empty() && text.ends_with(".0")) {
        text.resize(text.size() - 2);
    }
    if (unit.symbol == "deg") {
        return text + "°";
    }
    return unit.symbol.empty() ? text : text + " " + unit.symbol;
}

} // namespace

int Examiner::rule_points() const noexcept {
    int points = 0;
    for (std::size_t rule = 0; rule < breaches_.size(); ++rule) {
        points += lesson_->rules[rule].points * static_cast<int>(breaches_[rule].count);
    }
    return points;
}

/// The goals share half of the points, so that what was done well before a crash still shows.
int Examiner::unfinished_points() const noexcept {
    const auto goals = static_cast<double>(reached_.size());
    return static_cast<int>(std::ceil(50 * (goals - static_cast<double>(goal_)) / goals));
}

bool Examiner::has_passed() const noexcept {
    for (std::size_t rule = 0; rule < breaches_.size(); ++rule) {
        if (lesson_->rules[rule].fails && breaches_[rule].count > 0) {
            return false;
        }
    }
    return goal_ == reached_.size() && std::max(100 - rule_points(), 0) >= lesson_->pass_mark;
}

std::string Examiner::filled(const LessonSentence& sentence) const {
    std::string text = sentence.pieces.front();
    for (std::size_t i = 1; i < sentence.pieces.size(); ++i) {
        const std::size_t figure = sentence.first_figure + i - 1;
        text += figure_text(tallies_[figure].value, lesson_->figures[figure].unit) + sentence.pieces[i];
    }
    return text;
}

std::string Examiner::verdict(const LessonResult& result) const {
    const std::string points = std::to_string(result.score) + " points";
    if (result.passed) {
        return "Passed with " + points + ".";
    }
    if (state_ == State::running) {
        return "Not finished: the drive was ended before its verdict.";
    }
    const auto failure = std::ranges::find_if(result.deductions, &Deduction::fails);
    return "Failed with " + points + ": " +
           (failure == result.deductions.end() ? "the pass mark is " + std::to_string(lesson_->pass_mark)
                                               : failure->title) +
           ".";
}

LessonResult Examiner::result() const {
    LessonResult result{.title = lesson_->title,
                        .revision = lesson_->revision,
                        .script = lesson_->script,
                        .passed = has_passed(),
                        .score = std::max(100 - rule_points() - unfinished_points(), 0),
                        .pass_mark = lesson_->pass_mark,
                        .duration = state_ == State::running ? time_ : decided_at_};
    for (std::size_t i = 0; i < reached_.size(); ++i) {
        result.goals.push_back({lesson_->goals[i].name, lesson_->goals[i].title, reached_[i]});
    }
    for (std::size_t i = 0; i < breaches_.size(); ++i) {
        const LessonRule& rule = lesson_->rules[i];
        const auto times = std::span(breach_times_).subspan(i * LessonRule::most_times, breaches_[i].count);
        if (!times.empty()) {
            result.deductions.push_back({rule.name, rule.title, rule.points * static_cast<int>(times.size()),
                                         rule.fails, rule.incident, std::vector(times.begin(), times.end()),
                                         filled(rule.cause), rule.advice});
        }
    }
    std::ranges::stable_sort(result.deductions, {}, [](const Deduction& each) { return each.times.front(); });
    if (goal_ < reached_.size()) {
        const std::string why = cut_short_ ? "The lesson was broken off" : "The time ran out";
        result.deductions.push_back({.rule = "unfinished",
                                     .title = "Not finished",
                                     .points = unfinished_points(),
                                     .fails = state_ != State::running,
                                     .times = {result.duration},
                                     .cause = (state_ == State::running ? "The run was ended" : why) +
                                              " at goal " + std::to_string(goal_ + 1) + " of " +
                                              std::to_string(reached_.size()) + ": " +
                                              lesson_->goals[goal_].title + "."});
    }
    result.verdict = verdict(result);
    return result;
}

} // namespace driveloop
