#include "tools/proving/proof.h"

#include "tools/parallel/parallel_for.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

Json result_json(const ProvingRun& run, const ProvingResult& result) {
    Json figures = Json::object();
    for (const ProvingFigure& figure : result.figures) {
        const std::string_view unit = si_unit(figure.quantity);
        figures[figure.name] = {{"value", figure.value}, {"unit", unit.empty() ? "1" : unit}};
    }
    return {{"test", run.test->name},
            {"title", run.title()},
            {"conditions", to_json(run.conditions)},
            {"figures", figures},
            {"limited_by", result.limit == LimitCause::none ? Json() : Json(to_string(result.limit))},
            {"reason", result.reason},
            {"passed", result.passed ? Json(*result.passed) : Json()},
            {"notes", result.notes}};
}

} // namespace

bool ProofEntry::applies() const {
    return std::ranges::any_of(results, [](const auto& result) { return result.has_value(); });
}

Proof prove(std::vector<ProvingVehicle> vehicles, const std::vector<ProvingRun>& runs, unsigned jobs) {
    Proof proof{std::move(vehicles), {}};
    std::vector<std::pair<std::size_t, std::size_t>> work;
    for (const ProvingRun& run : runs) {
        ProofEntry& entry = proof.entries.emplace_back(ProofEntry{run});
        for (const ProvingVehicle& vehicle : proof.vehicles) {
            if (entry.obstacles.emplace_back(run.obstacle(vehicle)).empty()) {
                work.emplace_back(proof.entries.size() - 1, entry.results.size());
            }
            entry.results.emplace_back();
        }
    }
    std::ranges::reverse(work); // the long searches come late in a report, and should not be left to the end
    parallel_for(work.size(),
                 [&](std::size_t index) {
                     const auto [entry, vehicle] = work[index];
                     proof.entries[entry].results[vehicle] = runs[entry].run(proof.vehicles[vehicle], true);
                 },
                 {.jobs = jobs, .progress = "tests"});
    return proof;
}

std::string headline(const ProvingResult& result) {
    const bool has_figure = !result.figures.empty() && std::isfinite(result.figures.front().value);
    const std::string figure = has_figure ? result.figures.front().shown() : "no result";
    return result.passed ? fmt::format("{}, {}", figure, *result.passed ? "pass" : "FAIL") : figure;
}

std::string to_text(const Proof& proof) {
    std::string text = proof.vehicles.size() > 1 ? fmt::format("A is {}; B is {}\n", proof.vehicles[0].name(),
                                                               proof.vehicles[1].name())
                                                 : "";
    const auto end_line = [&] { text.erase(text.find_last_not_of(' ') + 1) += '\n'; };
    text += fmt::format("{:<46}", "");
    for (const char* name : proof.vehicles.size() > 1 ? std::vector{"A", "B"} : std::vector{"result"}) {
        text += fmt::format("{:>18}  {:<10}", name, "limit");
    }
    end_line();
    for (const ProofEntry& entry : proof.entries) {
        if (!entry.applies()) {
            continue;
        }
        text += fmt::format("{:<46}", entry.run.title());
        for (const std::optional<ProvingResult>& result : entry.results) {
            text += fmt::format("{:>18}  {:<10}", result ? headline(*result) : "does not apply",
                                result && result->limit != LimitCause::none ? to_string(result->limit) : "");
        }
        end_line();
    }
    return text;
}

Json to_json(const ProvingConditions& conditions) {
    Json json = Json::object();
    const auto add = [&](const char* key, const auto& value) {
        if (value) {
            json[key] = *value;
        }
    };
    add("from", conditions.from);
    add("to", conditions.to);
    add("over", conditions.over);
    add("gear", conditions.gear);
    add("pedal", conditions.pedal);
    return json;
}

Json to_json(const Proof& proof) {
    Json vehicles = Json::array();
    for (std::size_t v = 0; v < proof.vehicles.size(); ++v) {
        Json vehicle{{"name", proof.vehicles[v].name()},
                     {"mass", proof.vehicles[v].facts().mass},
                     {"friction", proof.vehicles[v].facts().friction},
                     {"results", Json::object()},
                     {"not_run", Json::object()}};
        for (const ProofEntry& entry : proof.entries) {
            if (const auto& result = entry.results[v]) {
                vehicle["results"][entry.run.id()] = result_json(entry.run, *result);
            } else {
                vehicle["not_run"][entry.run.id()] = entry.obstacles[v];
            }
        }
        vehicles.push_back(std::move(vehicle));
    }
    return {{"kind", "prove"}, {"version", 1}, {"vehicles", vehicles}};
}

} // namespace driveloop
