#pragma once

#include "config/reader/campaign/campaign_runs.h"
#include "rt_core/scenario/judge.h"
#include "tools/cli/command.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace driveloop {

enum class RunVerdict : std::uint8_t { passed, failed, invalid, not_run };

/// As the JSON has them, in the order of their values.
inline constexpr std::array run_verdict_names{"passed", "failed", "invalid", "not_run"};

/// For people: "not run".
std::string to_string(RunVerdict verdict);

struct RunMeasure {
    std::string name;
    double value = not_known; ///< SI
    std::string unit;
    double shown_value = not_known;
    std::string shown_unit;
};

/// The value for people: "69.59 %".
std::string to_string(const RunMeasure& measure);

/// What became of one run of a campaign.
struct RunOutcome {
    RunLabel label;
    std::string fingerprint; ///< of its settings, its files and the program
    RunVerdict verdict = RunVerdict::not_run;
    std::vector<std::string> reasons; ///< why it failed or is invalid
    std::vector<CheckResult> checks;
    std::vector<RunMeasure> measures;
    std::vector<std::string> notices;
    std::string clock;
    int attempts = 0;
    double simulated_time = 0; ///< s
    double wall_time = 0;      ///< s
    std::string recording;     ///< its path within the folder of results; empty if none was kept
};

/// Part `index` of `count`, from 1, takes every `count`th run.
struct Shard {
    std::size_t index = 1;
    std::size_t count = 1;
};

/// Of a whole campaign, or of one shard.
struct CampaignResults {
    std::string name;
    std::string description;
    std::string fingerprint; ///< the same in all shards of one campaign
    std::string began;       ///< UTC, as ISO 8601
    Shard shard;
    std::vector<std::string> plotted;
    std::vector<RunOutcome> runs; ///< by number

    [[nodiscard]] std::size_t count(RunVerdict verdict) const;
    [[nodiscard]] bool complete() const { return count(RunVerdict::not_run) == 0; }
    [[nodiscard]] ExitStatus status() const;
    /// "brakes: 3 of 240 runs failed, and 1 is invalid."
    [[nodiscard]] std::string headline() const;
};

/// The runs that did not pass, and the headline.
std::string to_text(const CampaignResults& results);

/// Sixteen hexadecimal digits that change with any change to the text.
std::string fingerprint_of(std::string_view text);

} // namespace driveloop
