#include "rt_core/scenario/judge.h"

#include <array>
#include <charconv>

namespace driveloop {
namespace {

using Kind = CheckSettings::Kind;

bool is_open(const StepWindow& window, std::size_t step) noexcept {
    return window.empty() || std::ranges::binary_search(window, step);
}

std::string criterion_of(const CheckSettings& check) {
    constexpr std::array words{"always ", "never ", "eventually ", "at the end "};
    std::string text = words.at(static_cast<std::size_t>(check.kind)) + check.text;
    if (check.longer_than > 0) {
        text += (check.kind == Kind::always ? ", but for lapses of up to " : ", for longer than ") +
                seconds_text(check.longer_than);
    }
    return check.within < unlimited ? text + ", within " + seconds_text(check.within) : text;
}

} // namespace

std::string seconds_text(double seconds) {
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.begin(), digits.end(), seconds, std::chars_format::general, 7).ptr;
    return std::string(digits.data(), end) + " s";
}

Judge::Judge(std::vector<MeasureSettings> measures, std::vector<CheckSettings> checks, double step)
    : measures_(std::move(measures)), checks_(std::move(checks)), step_(step), tallies_(measures_.size()) {
    for (const CheckSettings& check : checks_) {
        watches_.emplace_back(check.cases.size());
    }
}

void Judge::measure(std::size_t index, double value, double& result) noexcept {
    if (std::isnan(value)) {
        return;
    }
    Tally& tally = tallies_[index];
    const bool first = ++tally.ticks == 1;
    tally.sum += value;
    switch (measures_[index].kind) {
    case MeasureSettings::Kind::at_end:
        result = value;
        break;
    case MeasureSettings::Kind::greatest:
        result = first ? value : std::max(result, value);
        break;
    case MeasureSettings::Kind::least:
        result = first ? value : std::min(result, value);
        break;
    case MeasureSettings::Kind::mean:
        result = tally.sum / tally.ticks;
        break;
    case MeasureSettings::Kind::integral:
        result = first ? 0 : result + value * step_;
    }
}

void Judge::observe(const CheckSettings& check, double value, double time, Watch& watch) const noexcept {
    if (std::isnan(value)) {
        watch.spell = 0;
        return;
    }
    watch.last = value != 0;
    const bool in_time = watch.ticks++ * step_ <= check.within + step_ / 2;
    watch.spell = watch.last != (check.kind == Kind::always) ? watch.spell + 1 : 0;
    watch.longest = std::max(watch.longest, watch.spell);
    if (std::isnan(watch.found) && in_time && watch.spell * step_ > check.longer_than + step_ / 2) {
        watch.found = time - (watch.spell - 1) * step_;
    }
}

void Judge::watch(double time, std::size_t step, std::span<const double> signals,
                  std::span<double> variables) noexcept {
    const ExpressionValues values{signals, variables};
    for (std::size_t i = 0; i < measures_.size(); ++i) {
        if (is_open(measures_[i].window, step)) {
            measure(i, measures_[i].expression(values), variables[measures_[i].variable]);
        }
    }
    for (std::size_t i = 0; i < checks_.size(); ++i) {
        const CheckSettings& check = checks_[i];
        const bool open = is_open(check.window, step);
        for (std::size_t c = 0; c < check.cases.size(); ++c) {
            observe(check, open ? check.cases[c].condition(values) : not_known, time, watches_[i][c]);
        }
    }
}

CheckResult Judge::verdict(const CheckSettings& check, const Watch& watch) const {
    CheckResult result{check.name, criterion_of(check)};
    const bool found = !std::isnan(watch.found);
    const std::string longest = seconds_text(watch.longest * step_);
    if (watch.ticks == 0) {
        result.detail = "it was never judged: its steps did not run, or a value in it was not known";
    } else if (check.kind == Kind::at_end) {
        result.passed = watch.last;
    } else if (check.kind == Kind::eventually) {
        result.passed = found;
        result.time = watch.found;
        result.detail = found ? "met at " + seconds_text(watch.found) : "not met";
    } else {
        result.passed = !found;
        result.time = watch.found;
        if (found) {
            result.detail = "broken at " + seconds_text(watch.found) + ", for " + longest + " at the longest";
        } else if (watch.longest > 0) {
            result.detail = "broken for only " + longest + " at the longest";
        }
    }
    return result;
}

std::vector<CheckResult> Judge::results() const {
    std::vector<CheckResult> results;
    for (std::size_t i = 0; i < checks_.size(); ++i) {
        const CheckSettings& check = checks_[i];
        const auto badness = [&](const Watch& w) { return std::pair(!verdict(check, w).passed, w.longest); };
        const auto worst = std::ranges::max_element(watches_[i], {}, badness);
        CheckResult& result = results.emplace_back(verdict(check, *worst));
        const std::string& subject =
            check.cases[static_cast<std::size_t>(worst - watches_[i].begin())].subject;
        if (!subject.empty() && !(result.passed && result.detail.empty())) {
            result.detail += (result.detail.empty() ? "by " : ", by ") + subject;
        }
    }
    return results;
}

} // namespace driveloop
