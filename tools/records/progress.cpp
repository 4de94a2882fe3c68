#include "tools/records/progress.h"

#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

/// Quotes do not stop a spreadsheet from running a formula, but an apostrophe before it does.
std::string text_cell(const std::string& text) {
    const bool looks_like_formula = text.find_first_of("=+-@\t\r") == 0;
    return (looks_like_formula ? "\"'" : "\"") + replaced(text, "\"", "\"\"") + '"';
}

std::vector<std::string> outcome_cells(const AttemptOutcome& outcome) {
    std::vector<std::string> marks;
    marks.reserve(outcome.deductions.size());
    for (const AttemptOutcome::Mark& mark : outcome.deductions) {
        marks.push_back(fmt::format("{} ({})", mark.title, mark.points));
    }
    return {outcome.score ? std::to_string(*outcome.score) : "", fmt::format("{:.3f}", outcome.duration),
            std::to_string(outcome.rewinds), text_cell(joined(marks, "; "))};
}

Json json_of(const Attempt& attempt, const Records& records) {
    const std::filesystem::path recording = records.recording_of(attempt.id);
    std::error_code ignored;
    Json json{{"id", attempt.id},
              {"began", attempt.began},
              {"lesson", attempt.lesson},
              {"title", attempt.title},
              {"revision", attempt.revision},
              {"lesson_version", attempt.lesson_version},
              {"vehicle", attempt.vehicle},
              {"vehicle_version", attempt.vehicle_version},
              {"load", attempt.load},
              {"weather", attempt.weather},
              {"script", attempt.script},
              {"program_version", attempt.program_version},
              {"result", result_word(attempt)},
              {"recording", std::filesystem::exists(recording, ignored) ? Json(recording.string()) : Json()}};
    if (attempt.outcome) {
        json.update(to_json(*attempt.outcome));
    }
    return json;
}

} // namespace

std::vector<LessonProgress> progress_of(const std::vector<Attempt>& attempts) {
    std::vector<LessonProgress> all;
    for (const Attempt& attempt : attempts) {
        const std::optional<AttemptOutcome>& outcome = attempt.outcome;
        if (!outcome || !outcome->finished || !outcome->score || !attempt.script.empty()) {
            continue;
        }
        const auto known = std::ranges::find(all, attempt.lesson, &LessonProgress::lesson);
        LessonProgress& progress =
            known != all.end() ? *known : all.emplace_back(attempt.lesson, attempt.title);
        progress.scores.push_back(*outcome->score);
        progress.passes += outcome->passed ? 1 : 0;
    }
    return all;
}

std::string result_word(const Attempt& attempt) {
    if (!attempt.outcome) {
        return "open";
    }
    if (!attempt.outcome->score) {
        return "ended";
    }
    if (!attempt.outcome->finished) {
        return "unfinished";
    }
    return attempt.outcome->passed ? "passed" : "failed";
}

Json to_json(const AttemptOutcome& outcome) {
    Json deductions = Json::array();
    for (const AttemptOutcome::Mark& mark : outcome.deductions) {
        deductions.push_back({{"rule", mark.rule},
                              {"title", mark.title},
                              {"points", mark.points},
                              {"time", mark.time},
                              {"cause", mark.cause}});
    }
    return {{"finished", outcome.finished}, {"score", outcome.score ? Json(*outcome.score) : Json()},
            {"passed", outcome.passed},     {"duration", outcome.duration},
            {"rewinds", outcome.rewinds},   {"verdict", outcome.verdict},
            {"deductions", deductions}};
}

Json to_json(Records& records, std::optional<std::int64_t> trainee) {
    Json trainees = Json::array();
    for (const Trainee& each : records.trainees()) {
        if (each.id != trainee.value_or(each.id)) {
            continue;
        }
        const std::vector<Attempt> attempts = records.attempts(each.id);
        Json entry{
            {"id", each.id}, {"name", each.name}, {"progress", Json::array()}, {"attempts", Json::array()}};
        for (const LessonProgress& progress : progress_of(attempts)) {
            entry["progress"].push_back({{"lesson", progress.lesson},
                                         {"title", progress.title},
                                         {"scores", progress.scores},
                                         {"passes", progress.passes}});
        }
        for (const Attempt& attempt : attempts) {
            entry["attempts"].push_back(json_of(attempt, records));
        }
        trainees.push_back(std::move(entry));
    }
    return {{"kind", "records"}, {"version", records_version}, {"trainees", trainees}};
}

std::string to_csv(const std::vector<Attempt>& attempts) {
    // Without the byte-order mark, Excel garbles every script but its own.
    std::string csv =
        "\xEF\xBB\xBF"
        "attempt,trainee,began,lesson,title,lesson_version,vehicle,vehicle_version,load,weather,"
        "script,program_version,result,revision,score,duration_s,rewinds,deductions\r\n";
    for (const Attempt& each : attempts) {
        csv += std::to_string(each.id) + ',';
        for (const std::string& text : {each.trainee, each.began, each.lesson, each.title,
                                        each.lesson_version, each.vehicle, each.vehicle_version, each.load,
                                        each.weather, each.script, each.program_version, result_word(each)}) {
            csv += text_cell(text) + ',';
        }
        csv += std::to_string(each.revision) + ',' +
               (each.outcome ? joined(outcome_cells(*each.outcome), ",") : ",,,") + "\r\n";
    }
    return csv;
}

std::string summarise_records(const std::string& path) {
    Records records(path, false);
    Database(path, false).run("PRAGMA integrity_check(1)", {}, [&](const Database::Row& row) {
        if (row.text(0) != "ok") {
            throw BadInput({path}, "the records are damaged: " + row.text(0), "Put back a copy of the file.");
        }
    });
    return fmt::format("format {}; trainees: {}, attempts: {}", records_version, records.trainees().size(),
                       records.attempts().size());
}

} // namespace driveloop
