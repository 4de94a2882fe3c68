#include "tools/run/scenario_report.h"

#include "io/text/strings.h"
#include "tools/training/lessons.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

std::string cell(double value, int decimals) {
    return std::isnan(value) ? "none" : fmt::format("{:.{}f}", value, decimals);
}

std::string series_text(const DwellResult& series) {
    if (std::isnan(series.reference_angle)) {
        return "";
    }
    constexpr std::string_view columns = "  {:>6}{:>7}{:>7}{:>7}{:>10}{:>9}{:>9}{:>14}  {}";
    const auto line = [&](const auto&... cells) {
        std::string text = fmt::format(columns, cells...);
        return text.erase(text.find_last_not_of(' ') + 1) + '\n';
    };
    std::string text = fmt::format("Sine with dwell, with A = {:.1f} deg\n", series.reference_angle / degree);
    text += line("first", "angle", "angle", "entry", "peak yaw", "at 1 s", "1.75 s", "displacement", "");
    text += line("steer", "A", "deg", "km/h", "deg/s", "%", "%", "m", "");
    for (const DwellRun& run : series.runs) {
        const double amplitude = std::abs(run.amplitude);
        const std::string displacement = cell(run.metrics.displacement, 2);
        text += line(run.amplitude > 0 ? "left" : "right", cell(amplitude / series.reference_angle, 1),
                     cell(amplitude / degree, 1), cell(3.6 * run.entry_speed, 1),
                     cell(run.metrics.peak_yaw_rate / degree, 1), cell(100 * run.metrics.early_ratio, 1),
                     cell(100 * run.metrics.late_ratio, 1),
                     run.displacement_counts ? displacement : "(" + displacement + ")",
                     series.passes(run) ? "pass" : "FAIL");
    }
    if (series.settings.gross_mass > DwellResult::heaviest) {
        text += fmt::format("  The standard covers only vehicles of up to {} kg.\n", DwellResult::heaviest);
    }
    return text;
}

std::string value_text(const ScenarioResult::Value& value) {
    const MeasureSettings& measure = value.measure;
    if (std::isnan(value.value)) {
        return "not known";
    }
    return fmt::format("{:.5g}{}", value.value * measure.shown_scale + measure.shown_offset,
                       measure.shown_unit == "1" ? "" : " " + measure.shown_unit);
}

std::string verdict_text(const ScenarioResult& scenario) {
    const auto failed = std::ranges::count(scenario.checks, false, &CheckResult::passed);
    if (!scenario.unfinished.empty()) {
        return "The scenario failed, since it did not finish: " + scenario.unfinished + ".\n";
    }
    if (failed > 0) {
        return fmt::format("The scenario failed {} of its {} checks.\n", failed, scenario.checks.size());
    }
    return scenario.checks.empty() ? "" : "The scenario passed.\n";
}

Json series_json(const DwellResult& series) {
    Json runs = Json::array();
    for (const DwellRun& run : series.runs) {
        runs.push_back({{"time", run.time},
                        {"amplitude", run.amplitude},
                        {"entry_speed", run.entry_speed},
                        {"peak_yaw_rate", run.metrics.peak_yaw_rate},
                        {"yaw_rate_ratio_1_00", run.metrics.early_ratio},
                        {"yaw_rate_ratio_1_75", run.metrics.late_ratio},
                        {"displacement", run.metrics.displacement},
                        {"displacement_counts", run.displacement_counts},
                        {"passed", series.passes(run)}});
    }
    return {{"reference_angle", series.reference_angle},
            {"gross_mass", series.settings.gross_mass},
            {"displacement_limit", series.displacement_limit},
            {"runs", runs}};
}

} // namespace

std::string to_text(const ScenarioResult& scenario) {
    std::string text = scenario.steps.empty() ? "" : "Steps\n";
    for (const auto& [name, time] : scenario.steps) {
        text += fmt::format("  {:<22} {}\n", name,
                            std::isnan(time) ? "never began" : "at " + cell(time, 3) + " s");
    }
    text += scenario.dwell_series ? series_text(*scenario.dwell_series) : "";
    text += scenario.values.empty() ? "" : "Measured\n";
    for (const ScenarioResult::Value& value : scenario.values) {
        text += fmt::format("  {:<22} {}\n", value.measure.name, value_text(value));
    }
    text += scenario.checks.empty() ? "" : "Checks\n";
    for (const CheckResult& check : scenario.checks) {
        text += fmt::format("  {:<22} {}  {}\n", check.name, check.passed ? "pass" : "FAIL",
                            replaced(trimmed(check.criterion), "\n", " "));
        text += check.detail.empty() ? "" : fmt::format("{:31}{}\n", "", check.detail);
    }
    return text + verdict_text(scenario) + (scenario.lesson ? to_text(*scenario.lesson) : "");
}

Json to_json(const ScenarioResult& scenario) {
    Json json{{"passed", scenario.passed()},
              {"unfinished_because", scenario.unfinished.empty() ? Json() : Json(scenario.unfinished)},
              {"steps", Json::object()},
              {"measures", Json::object()},
              {"checks", Json::object()}};
    for (const auto& [name, time] : scenario.steps) {
        json["steps"][name] = {{"time", time}};
    }
    for (const auto& [measure, value] : scenario.values) {
        json["measures"][measure.name] = {{"value", value}, {"unit", measure.unit}};
    }
    for (const CheckResult& check : scenario.checks) {
        json["checks"][check.name] = {{"passed", check.passed},
                                      {"criterion", check.criterion},
                                      {"detail", check.detail},
                                      {"time", check.time}};
    }
    if (scenario.dwell_series) {
        json["sine_with_dwell"] = series_json(*scenario.dwell_series);
    }
    if (scenario.lesson) {
        json["lesson"] = to_json(*scenario.lesson);
    }
    return json;
}

} // namespace driveloop
