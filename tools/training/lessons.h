#pragma once

#include "rt_core/lesson/lesson_result.h"

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

namespace driveloop {

/// What is shown of a lesson before it is chosen.
struct LessonEntry {
    std::string name; ///< as `driveloop run` takes it, such as "lessons/hill_start"
    std::string title;
    std::string description;
    std::string briefing; ///< plain text; a blank line parts paragraphs
    int revision = 1;
};

/// Reads a lesson's heading, by its shipped name or its path, and builds no world. Throws BadInput.
LessonEntry read_lesson_entry(const std::string& name);
/// In the order of a course.
std::vector<LessonEntry> shipped_lessons();

/// Lines for a run's report, the last of which is the verdict.
std::string to_text(const LessonResult& result);
nlohmann::ordered_json to_json(const LessonResult& result);

} // namespace driveloop
