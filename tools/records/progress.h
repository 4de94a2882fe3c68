#pragma once

#include "tools/records/records.h"

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

// The records as people and other programs read them.

namespace driveloop {

/// One trainee's scored attempts at one lesson. Scripted drives are left out.
struct LessonProgress {
    std::string lesson;
    std::string title;
    std::vector<int> scores; ///< in order of time
    int passes = 0;
};

/// In the order in which the lessons were first tried.
std::vector<LessonProgress> progress_of(const std::vector<Attempt>& attempts);

/// "passed", "failed", "unfinished" for a lesson with no verdict, "ended" for a drive that is no lesson, or
/// "open" for one with no outcome.
std::string result_word(const Attempt& attempt);

nlohmann::ordered_json to_json(const AttemptOutcome& outcome);
/// Every trainee, with progress and attempts; or only the one given.
nlohmann::ordered_json to_json(Records& records, std::optional<std::int64_t> trainee = std::nullopt);
/// A row for each attempt. No cell can be taken for a formula by a spreadsheet.
std::string to_csv(const std::vector<Attempt>& attempts);

/// Reads and verifies the whole file, and says what it holds. Throws BadInput.
std::string summarise_records(const std::string& path);

} // namespace driveloop
