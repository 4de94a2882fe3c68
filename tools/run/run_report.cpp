#include "tools/run/run_report.h"

#include "tools/run/scenario_report.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>
#include <iostream>
#include <string_view>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

// In the order of the enumerations' values.
constexpr std::array ending_names{"duration", "finished", "signal", "fault"};
constexpr std::array ending_words{"its duration was up", "its driver had finished", "it was told to stop",
                                  "of a fault"};

std::string_view name_of(Fault fault) {
    constexpr std::array names{"none",
                               "not_armed",
                               "cockpit_silent",
                               "cockpit_restarted",
                               "device_unplugged",
                               "pedal_not_released",
                               "non_finite_state",
                               "loop_stalled",
                               "exiting",
                               "platform_fault"};
    static_assert(names.size() == static_cast<std::size_t>(last_fault) + 1);
    return names.at(static_cast<std::size_t>(fault));
}

std::string row(std::string_view name, const std::string& text) {
    return fmt::format("  {:<10} {}\n", name, text);
}

std::string time_text(const LoopResult& result, Clock clock) {
    const double simulated = result.time + result.wind_down;
    std::string text = fmt::format("{:.3f} s simulated in {:.3f} s", simulated, result.wall_time);
    if (clock != Clock::realtime && result.wall_time > 0) {
        text += fmt::format(" ({:.1f} times real time)", simulated / result.wall_time);
    }
    return result.wind_down > 0 ? text + fmt::format(", the last {:.3f} s to come to rest", result.wind_down)
                                : text;
}

std::string faults_text(const DriveSummary& drive) {
    std::string text;
    for (const FaultSpell& spell : drive.faults) {
        text +=
            row("fault",
                fmt::format("{} at {:.3f} s: {}{}", name_of(spell.fault), spell.time, describe(spell.fault),
                            spell.cleared ? fmt::format("; until {:.3f} s", *spell.cleared) : ""));
    }
    if (drive.unlisted_faults > 0) {
        text += row("fault", fmt::format("and {} more", drive.unlisted_faults));
    }
    return text.empty() ? row("faults", "none") : text;
}

std::string to_text(const RunReport& report) {
    const DriveSummary& drive = report.drive;
    std::string text = fmt::format("The run of {} ended because {}\n", report.title,
                                   ending_words.at(static_cast<std::size_t>(report.result.ending)));
    text += row("time", time_text(report.result, report.clock));
    text += row("distance", fmt::format("{:.1f} m", drive.distance));
    text += row("speed", fmt::format("{:.1f} km/h at the end, {:.1f} km/h at most", 3.6 * drive.final_speed,
                                     3.6 * drive.top_speed));
    if (report.cycle) {
        text += row("cycle",
                    fmt::format("{:.2f} % of the time in the band; error {:.3f} m/s rms, {:.3f} m/s at most",
                                100 * report.cycle->share_in_band, report.cycle->rms_error,
                                report.cycle->greatest_error));
    }
    text += faults_text(drive);
    text += row("solver", fmt::format("reached its cap in {} steps", drive.solver_capped));
    for (const PortReport& port : report.ports) {
        text += row(port.name, port.place + ": " + port.summary);
    }
    text += report.timing ? to_text(*report.timing) : "";
    text += to_text(report.contact);
    text += report.scenario ? to_text(*report.scenario) : "";
    text += report.cycle_trouble.empty() ? "" : "The cycle was given up: " + report.cycle_trouble + ".\n";
    for (const std::string& notice : report.notices) {
        text += "Note: " + notice + ".\n";
    }
    for (const std::string& reason : report.invalid) {
        text += "The run is invalid: " + reason + ".\n";
    }
    return text;
}

void add_drive(Json& json, const DriveSummary& drive) {
    json["distance"] = drive.distance;
    json["final_speed"] = drive.final_speed;
    json["top_speed"] = drive.top_speed;
    json["solver_capped"] = drive.solver_capped;
    json["faults"] = Json::array();
    for (const FaultSpell& spell : drive.faults) {
        json["faults"].push_back({{"name", name_of(spell.fault)},
                                  {"time", spell.time},
                                  {"cleared", spell.cleared ? Json(*spell.cleared) : Json()}});
    }
    json["unlisted_faults"] = drive.unlisted_faults;
}

Json to_json(const RunReport& report) {
    const LoopResult& result = report.result;
    Json json{{"kind", "run"},
              {"version", 1},
              {"valid", report.invalid.empty()},
              {"invalid_because", report.invalid},
              {"notices", report.notices},
              {"ended", ending_names.at(static_cast<std::size_t>(result.ending))},
              {"clock", clock_names().at(static_cast<std::size_t>(report.clock))},
              {"step", report.step},
              {"simulated_time", result.time + result.wind_down},
              {"wind_down_time", result.wind_down},
              {"wall_time", result.wall_time}};
    add_drive(json, report.drive);
    if (report.cycle) {
        json["cycle"] = {
            {"share_in_band", report.cycle->share_in_band},
            {"rms_error", report.cycle->rms_error},
            {"greatest_error", report.cycle->greatest_error},
            {"given_up_because", report.cycle_trouble.empty() ? Json() : Json(report.cycle_trouble)}};
    }
    json.update(to_json(report.contact));
    if (report.scenario) {
        json["scenario"] = to_json(*report.scenario);
    }
    json["ports"] = Json::object();
    for (const PortReport& port : report.ports) {
        Json& entry = json["ports"][port.name] = {{"place", port.place}};
        for (const auto& [name, count] : port.counts) {
            entry[std::string(name)] = count;
        }
    }
    if (report.timing) {
        json["timing"] = to_json(*report.timing);
    }
    return json;
}

} // namespace

ExitStatus publish(const RunReport& report, bool json) {
    std::ostream& out = report.output_taken ? std::cerr : std::cout;
    // A file's name need not be UTF-8.
    out << (json ? to_json(report).dump(2, ' ', false, Json::error_handler_t::replace) + '\n'
                 : to_text(report))
        << std::flush;
    if (!report.invalid.empty()) {
        return ExitStatus::run_invalid;
    }
    const bool failed = !report.cycle_trouble.empty() || (report.scenario && !report.scenario->passed());
    return failed ? ExitStatus::check_failed : ExitStatus::done;
}

} // namespace driveloop
