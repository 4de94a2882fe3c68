#include "tools/run/timing_report.h"

#include "rt_core/loop/host_clock.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <string_view>
#include <utility>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::pair<const char*, double>, 4> quantiles{
    {{"median", 0.5}, {"p99", 0.99}, {"p99_9", 0.999}, {"greatest", 1.0}}};

std::string row(std::string_view name, const Histogram& histogram) {
    std::string text = fmt::format("  {:<10}", name);
    for (const auto& quantile : quantiles) {
        text += fmt::format("{:>11}", duration_text(histogram.quantile(quantile.second)));
    }
    return text + '\n';
}

Json to_json(const Histogram& histogram) {
    Json json;
    for (const auto& [name, share] : quantiles) {
        json[name] = to_seconds(histogram.quantile(share));
    }
    return json;
}

double missed_share(const Timing& timing) {
    return timing.ticks() == 0 ? 0
                               : static_cast<double>(timing.misses()) / static_cast<double>(timing.ticks());
}

std::string misses_text(const Timing& timing) {
    std::string text = fmt::format(
        "  missed     {} ({:.2f} %): {} through the host, {} through our own work\n"
        "  caught up  {} ticks\n",
        timing.misses(), 100 * missed_share(timing), timing.host_misses, timing.own_misses, timing.caught_up);
    if (timing.stalls > 0) {
        text += fmt::format("  stalled    {} times; {} was not caught up\n", timing.stalls,
                            duration_text(timing.given_up_ns));
    }
    return text;
}

std::string requests_text(const std::vector<HostRequest>& requests) {
    std::vector<std::string> granted;
    std::string refused;
    for (const HostRequest& request : requests) {
        if (request.granted()) {
            granted.push_back(request.what);
        } else {
            refused += fmt::format("  refused    {}: {}\n             To grant it, {}.\n", request.what,
                                   request.refusal, request.remedy);
        }
    }
    return (granted.empty() ? "" : fmt::format("  granted    {}\n", fmt::join(granted, ", "))) +
           (refused.empty() ? "  refused    nothing\n" : refused);
}

} // namespace

std::string duration_text(std::int64_t ns) {
    const auto value = static_cast<double>(ns);
    const auto [scaled, unit] = value < 999.5e3   ? std::pair(value / 1e3, "µs")
                                : value < 999.5e6 ? std::pair(value / 1e6, "ms")
                                                  : std::pair(value / 1e9, "s");
    return fmt::format("{:.{}f} {}", scaled, scaled < 10 ? 2 : scaled < 100 ? 1 : 0, unit);
}

std::string to_text(const TimingReport& report) {
    const Timing& timing = report.timing;
    const std::string head =
        fmt::format("Timing of {} ticks of {:g} ms\n{:12}{:>11}{:>11}{:>11}{:>11}\n", timing.ticks(),
                    1e3 * report.period, "", "median", "p99", "p99.9", "greatest");
    if (!report.has_deadlines) {
        return head + row("work", timing.work) + "  The peer set the pace, so no tick could be late.\n";
    }
    return head + row("lateness", timing.lateness) + row("work", timing.work) + misses_text(timing) +
           requests_text(report.requests);
}

Json to_json(const TimingReport& report) {
    const Timing& timing = report.timing;
    Json json{{"period", report.period}, {"ticks", timing.ticks()}, {"work", to_json(timing.work)}};
    if (!report.has_deadlines) {
        return json;
    }
    json["lateness"] = to_json(timing.lateness);
    json["misses"] = {{"host", timing.host_misses}, {"own", timing.own_misses}};
    json["caught_up"] = timing.caught_up;
    json["stalls"] = timing.stalls;
    json["given_up"] = to_seconds(timing.given_up_ns);
    json["granted"] = json["refused"] = Json::array();
    for (const HostRequest& request : report.requests) {
        if (request.granted()) {
            json["granted"].push_back(request.name);
        } else {
            json["refused"].push_back(
                {{"name", request.name}, {"reason", request.refusal}, {"remedy", request.remedy}});
        }
    }
    return json;
}

std::vector<std::string> breaches(const Timing& timing, const TimingLimits& limits) {
    std::vector<std::string> found;
    if (to_seconds(timing.lateness.greatest()) > limits.max_lateness) {
        found.push_back(fmt::format("a tick was {} late, and rig.timing.max_lateness allows {:g} ms",
                                    duration_text(timing.lateness.greatest()), 1e3 * limits.max_lateness));
    }
    if (missed_share(timing) > limits.max_missed) {
        found.push_back(fmt::format("{} of {} ticks missed, and rig.timing.max_missed allows {:g} %",
                                    timing.misses(), timing.ticks(), 100 * limits.max_missed));
    }
    return found;
}

} // namespace driveloop
