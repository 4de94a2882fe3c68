#include "tools/campaign/results_json.h"

#include "io/text/file_bytes.h"
#include "io/text/json_nesting.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

constexpr int results_version = 1;

std::string dumped(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json json_of(const RunOutcome& run) {
    Json json{{"number", run.label.number},
              {"name", run.label.name()},
              {"suite", run.label.suite},
              {"cases", Json::object()},
              {"verdict", run_verdict_names.at(static_cast<std::size_t>(run.verdict))},
              {"reasons", run.reasons},
              {"checks", Json::object()},
              {"measures", Json::object()},
              {"notices", run.notices},
              {"clock", run.clock},
              {"attempts", run.attempts},
              {"simulated_time", run.simulated_time},
              {"wall_time", run.wall_time},
              {"recording", run.recording.empty() ? Json() : Json(run.recording)},
              {"fingerprint", run.fingerprint}};
    for (const auto& [sweep, chosen] : run.label.cases) {
        json["cases"][sweep] = chosen;
    }
    for (const CheckResult& check : run.checks) {
        json["checks"][check.name] = {{"passed", check.passed},
                                      {"criterion", check.criterion},
                                      {"detail", check.detail},
                                      {"time", check.time}};
    }
    for (const RunMeasure& measure : run.measures) {
        json["measures"][measure.name] = {{"value", measure.value},
                                          {"unit", measure.unit},
                                          {"shown_value", measure.shown_value},
                                          {"shown_unit", measure.shown_unit}};
    }
    return json;
}

Json json_of(const CampaignResults& results) {
    Json json{{"kind", "campaign"},
              {"version", results_version},
              {"name", results.name},
              {"description", results.description},
              {"program_version", DRIVELOOP_VERSION},
              {"fingerprint", results.fingerprint},
              {"began", results.began},
              {"shard", {{"index", results.shard.index}, {"count", results.shard.count}}},
              {"plot", results.plotted},
              {"complete", results.complete()},
              {"passed", results.status() == ExitStatus::done},
              {"counts", Json::object()},
              {"runs", Json::array()}};
    for (std::size_t i = 0; i < run_verdict_names.size(); ++i) {
        json["counts"][run_verdict_names.at(i)] = results.count(static_cast<RunVerdict>(i));
    }
    for (const RunOutcome& run : results.runs) {
        json["runs"].push_back(json_of(run));
    }
    return json;
}

double number_in(const Json& json) {
    return json.is_null() ? not_known : json.get<double>();
}

int count_in(const Json& json) {
    if (!json.is_number_unsigned() || json > std::numeric_limits<int>::max()) {
        throw std::out_of_range("not a count");
    }
    return json;
}

/// Recordings are replaced and removed by this path, so it may not lead out of their folder.
std::string recording_in(const Json& json) {
    const std::filesystem::path path = json.is_null() ? "" : json.get<std::string>();
    if (!path.empty() && (path.parent_path() != "recordings" || path.extension() != ".mcap")) {
        throw std::out_of_range("not the name of a recording");
    }
    return path;
}

RunOutcome outcome_in(const Json& json) {
    const auto* verdict = std::ranges::find(run_verdict_names, json.at("verdict").get<std::string>());
    if (verdict == run_verdict_names.end()) {
        throw std::out_of_range("not a verdict");
    }
    // The label is set apart: GCC 12 destroys a nested aggregate twice if a later initialiser throws.
    RunOutcome run{.fingerprint = json.at("fingerprint"),
                   .verdict = static_cast<RunVerdict>(verdict - run_verdict_names.begin()),
                   .reasons = json.at("reasons"),
                   .notices = json.at("notices"),
                   .clock = json.at("clock"),
                   .attempts = count_in(json.at("attempts")),
                   .simulated_time = json.at("simulated_time"),
                   .wall_time = json.at("wall_time"),
                   .recording = recording_in(json.at("recording"))};
    run.label.number = static_cast<std::size_t>(count_in(json.at("number")));
    run.label.suite = json.at("suite");
    for (const auto& [sweep, chosen] : json.at("cases").items()) {
        run.label.cases.emplace_back(sweep, chosen.get<std::string>());
    }
    for (const auto& [name, check] : json.at("checks").items()) {
        run.checks.push_back({name, check.at("criterion"), check.at("passed"), check.at("detail"),
                              number_in(check.at("time"))});
    }
    for (const auto& [name, measure] : json.at("measures").items()) {
        run.measures.push_back({name, number_in(measure.at("value")), measure.at("unit"),
                                number_in(measure.at("shown_value")), measure.at("shown_unit")});
    }
    return run;
}

CampaignResults results_in(const Json& json, const std::string& path) {
    if (json.at("version") != results_version) {
        throw BadInput({path, 1},
                       fmt::format("these results are in format {}, and this program reads format {}",
                                   json.at("version").dump(), results_version),
                       "Use the version of Driveloop that made them.");
    }
    CampaignResults results{.name = json.at("name"),
                            .description = json.at("description"),
                            .fingerprint = json.at("fingerprint"),
                            .began = json.at("began"),
                            .plotted = json.at("plot")};
    results.shard.index = static_cast<std::size_t>(count_in(json.at("shard").at("index")));
    results.shard.count = static_cast<std::size_t>(count_in(json.at("shard").at("count")));
    if (results.shard.index < 1 || results.shard.index > results.shard.count) {
        throw std::out_of_range("not a shard");
    }
    for (const Json& run : json.at("runs")) {
        results.runs.push_back(outcome_in(run));
    }
    return results;
}

void enter(RunOutcome run, CampaignResults& results) {
    const auto place = std::ranges::lower_bound(results.runs, run.label.number, {},
                                                [](const RunOutcome& each) { return each.label.number; });
    if (place == results.runs.end() || place->label.number != run.label.number) {
        throw std::out_of_range("not one of the runs");
    }
    *place = std::move(run);
}

} // namespace

std::string json_report(const CampaignResults& results) {
    return dumped(json_of(results), 2);
}

std::string journal_heading(const CampaignResults& results) {
    return dumped(json_of(results), -1);
}

std::string journal_line(const RunOutcome& run) {
    return dumped(json_of(run), -1);
}

CampaignResults read_journal(const std::string& path) {
    const std::string text = read_file_bytes(path, largest_file);
    std::string_view rest = text;
    int number = 1;
    const auto take_line = [&] {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        check_json_nesting(line, {path, number});
        return Json::parse(line);
    };
    try {
        CampaignResults results = results_in(take_line(), path);
        // A last line without its end was cut short.
        for (++number; rest.find('\n') != std::string_view::npos; ++number) {
            enter(outcome_in(take_line()), results);
        }
        return results;
    } catch (const BadInput&) {
        throw;
    } catch (const std::exception&) {
        throw BadInput({path, number}, "this line of the campaign's journal is damaged or cannot be read",
                       "Delete the line if it is not the first, or run the campaign again with --fresh.");
    }
}

} // namespace driveloop
