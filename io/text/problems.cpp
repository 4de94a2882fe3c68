#include "io/text/problems.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace driveloop {
namespace {

std::string join_lines(const std::vector<Problem>& problems) {
    std::string text;
    for (const Problem& problem : problems) {
        text += (text.empty() ? "" : "\n") + to_string(problem);
    }
    return text;
}

/// Two neighbours that are swapped count as one slip.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    std::vector<std::size_t> above;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> two_above = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j < row.size(); ++j) {
            row[j] = std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

} // namespace

std::string to_string(const Problem& problem) {
    std::string text = problem.origin.file;
    if (problem.origin.line > 0) {
        text += ":" + std::to_string(problem.origin.line);
    }
    text += (text.empty() ? "" : ": ") + problem.cause;
    return problem.remedy.empty() ? text : text + "\n    " + problem.remedy;
}

BadInput::BadInput(std::vector<Problem> problems)
    : std::runtime_error(join_lines(problems)), problems_(std::move(problems)) {}

BadInput::BadInput(Origin origin, std::string cause, std::string remedy)
    : BadInput(std::vector<Problem>{{std::move(origin), std::move(cause), std::move(remedy)}}) {}

void Problems::add(Origin origin, std::string cause, std::string remedy) {
    // Each may cost a search for a near name, and nobody reads so many.
    constexpr std::size_t most_problems = 200;
    problems_.push_back({std::move(origin), std::move(cause), std::move(remedy)});
    if (problems_.size() > most_problems) {
        std::vector<Problem> shown(problems_.begin(), problems_.begin() + most_problems);
        std::set<std::string> seen;
        std::erase_if(shown, [&](const Problem& problem) {
            return problem.cause.empty() || !seen.insert(to_string(problem)).second;
        });
        shown.push_back(
            {{}, fmt::format("reading stopped after {} problems", most_problems), "Mend these first."});
        throw BadInput(std::move(shown));
    }
}

void Problems::add(const BadInput& error, std::string_view subject) {
    for (const Problem& problem : error.problems()) {
        add(problem.origin, (subject.empty() ? "" : std::string(subject) + ": ") + problem.cause,
            problem.remedy);
    }
}

void Problems::throw_if_any() const {
    if (!problems_.empty()) {
        throw BadInput(problems_);
    }
}

std::optional<std::string> nearest_name(std::string_view typed, const std::vector<std::string>& known) {
    constexpr std::size_t longest_slip = 100; // the search takes the square of the length
    if (typed.size() > longest_slip) {
        return std::nullopt;
    }
    const std::string wanted = lower_case(typed);
    std::optional<std::string> best;
    std::size_t best_distance = std::max<std::size_t>(2, wanted.size() / 2) + 1;
    for (const std::string& name : known) {
        const std::string candidate = lower_case(name);
        const auto [shorter, longer] = std::minmax({wanted.size(), candidate.size()});
        std::size_t distance =
            longer - shorter < best_distance ? edit_distance(wanted, candidate) : best_distance;
        // A name typed without its prefix or suffix, as "throttle" for "driver.throttle", is a near miss.
        if (wanted.size() >= 4 && candidate.find(wanted) != std::string::npos) {
            distance = std::min<std::size_t>(distance, 2);
        }
        if (distance < best_distance) {
            best_distance = distance;
            best = name;
        }
    }
    return best;
}

} // namespace driveloop
