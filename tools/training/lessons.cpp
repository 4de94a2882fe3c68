#include "tools/training/lessons.h"

#include "config/reader/document.h"
#include "io/text/strings.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

/// With its place in a course.
std::pair<int, LessonEntry> read_heading(const std::string& name) {
    const Document document =
        Document::load(locate(FileKind::scenario, name, name, {name}), FileKind::scenario);
    const Section root = document.root();
    if (!root.has_table("lesson")) {
        throw BadInput({name}, "this scenario is not a lesson",
                       "`driveloop new lesson` writes one to start from.");
    }
    const Section lesson = root.section("lesson");
    return {lesson.whole_or("order", 1000),
            {name, lesson.text_or("title", name), root.text_or("description", ""),
             std::string(trimmed(lesson.text_or("briefing", ""))), lesson.whole_or("revision", 1)}};
}

} // namespace

LessonEntry read_lesson_entry(const std::string& name) {
    return read_heading(name).second;
}

std::vector<LessonEntry> shipped_lessons() {
    std::vector<std::pair<int, LessonEntry>> found;
    for (const std::string& name : shipped_names(FileKind::scenario)) {
        if (name.starts_with("lessons/")) {
            found.push_back(read_heading(name));
        }
    }
    std::ranges::stable_sort(found, {}, &std::pair<int, LessonEntry>::first);
    std::vector<LessonEntry> lessons(found.size());
    std::ranges::transform(found, lessons.begin(), &std::pair<int, LessonEntry>::second);
    return lessons;
}

std::string to_text(const LessonResult& result) {
    std::string text = "Goals of the lesson: " + result.title + '\n';
    for (const LessonResult::Goal& goal : result.goals) {
        text += fmt::format("  {:>11}  {}\n",
                            std::isnan(goal.time) ? "not reached" : fmt::format("{:.1f} s", goal.time),
                            goal.title);
    }
    text += result.deductions.empty() ? "" : "Deductions\n";
    for (const Deduction& each : result.deductions) {
        text += fmt::format("  {:>9.1f} s  {}{}: {} points{}\n{:15}{}\n", each.times.front(), each.title,
                            each.times.size() > 1 ? fmt::format(", {} times", each.times.size()) : "",
                            each.points, each.fails ? ", and a fail" : "", "", each.cause);
    }
    return text + result.verdict + '\n';
}

Json to_json(const LessonResult& result) {
    constexpr std::array incidents{"none", "rollover", "collision", "overrun"};
    Json json{{"title", result.title},
              {"revision", result.revision},
              {"script", result.script.empty() ? Json() : Json(result.script)},
              {"passed", result.passed},
              {"score", result.score},
              {"pass_mark", result.pass_mark},
              {"duration", result.duration},
              {"verdict", result.verdict},
              {"goals", Json::array()},
              {"deductions", Json::array()}};
    for (const LessonResult::Goal& goal : result.goals) {
        json["goals"].push_back({{"name", goal.name}, {"title", goal.title}, {"time", goal.time}});
    }
    for (const Deduction& each : result.deductions) {
        json["deductions"].push_back({{"rule", each.rule},
                                      {"title", each.title},
                                      {"points", each.points},
                                      {"fails", each.fails},
                                      {"incident", incidents.at(static_cast<std::size_t>(each.incident))},
                                      {"times", each.times},
                                      {"cause", each.cause},
                                      {"advice", each.advice}});
    }
    return json;
}

} // namespace driveloop
