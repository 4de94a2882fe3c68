#include "tools/campaign/results.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {

std::string to_string(RunVerdict verdict) {
    return replaced(run_verdict_names.at(static_cast<std::size_t>(verdict)), "_", " ");
}

std::string to_string(const RunMeasure& measure) {
    if (std::isnan(measure.shown_value)) {
        return "-";
    }
    return fmt::format("{:.4g}{}", measure.shown_value,
                       measure.shown_unit == "1" ? "" : " " + measure.shown_unit);
}

std::size_t CampaignResults::count(RunVerdict verdict) const {
    return static_cast<std::size_t>(std::ranges::count(runs, verdict, &RunOutcome::verdict));
}

ExitStatus CampaignResults::status() const {
    if (complete() && count(RunVerdict::failed) > 0) {
        return ExitStatus::check_failed;
    }
    return count(RunVerdict::passed) == runs.size() ? ExitStatus::done : ExitStatus::run_invalid;
}

std::string CampaignResults::headline() const {
    std::vector<std::string> counts;
    for (const RunVerdict verdict :
         {RunVerdict::passed, RunVerdict::failed, RunVerdict::invalid, RunVerdict::not_run}) {
        if (count(verdict) > 0 || verdict == RunVerdict::passed) {
            counts.push_back(fmt::format("{} {}", count(verdict), to_string(verdict)));
        }
    }
    const std::string part = shard.count > 1 ? fmt::format(", shard {} of {}", shard.index, shard.count) : "";
    return fmt::format("{}{}: {} run{}, {}.", name, part, runs.size(), runs.size() == 1 ? "" : "s",
                       joined(counts));
}

std::string to_text(const CampaignResults& results) {
    constexpr std::size_t most_listed = 20;
    std::string text;
    std::size_t bad = 0;
    for (const RunOutcome& run : results.runs) {
        if (!run.reasons.empty() && ++bad <= most_listed) {
            text +=
                fmt::format("{:<8}{:>5}  {}\n", to_string(run.verdict), run.label.number, run.label.name());
            for (const std::string& reason : run.reasons) {
                text += fmt::format("{:17}{}\n", "", reason);
            }
        }
    }
    text += bad > most_listed ? fmt::format("and {} more\n", bad - most_listed) : "";
    return text + results.headline() + '\n';
}

// FNV-1a, which is the same on every machine, as std::hash need not be.
std::string fingerprint_of(std::string_view text) {
    std::uint64_t hash = 0xCBF2'9CE4'8422'2325;
    for (const char byte : text) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01B3;
    }
    return fmt::format("{:016x}", hash);
}

} // namespace driveloop
