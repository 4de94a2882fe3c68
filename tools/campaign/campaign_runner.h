#pragma once

#include "tools/campaign/one_run.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace driveloop {

/// What becomes of the results that a folder already holds.
enum class EarlierResults : std::uint8_t {
    kept_if_unfinished,
    kept,
    dropped,
};

struct CampaignRequest {
    std::string campaign; ///< a shipped name or a path
    RunRequest flags;     ///< for every run
    std::vector<std::string> only;
    Shard shard;
    std::string out; ///< the folder of results; by default it is named after the campaign
    unsigned jobs = 0;
    KeptRecordings kept = KeptRecordings::failures;
    EarlierResults earlier = EarlierResults::kept_if_unfinished;
};

struct StoredResults {
    CampaignResults results;
    std::filesystem::path folder;
};

/// "2/8". Throws BadInput.
Shard parse_shard(const std::string& text);

/// The runs that the request picks, each read as it would be for running, and none made. Throws BadInput.
CampaignResults plan_campaign(const CampaignRequest& request);

/// Makes the runs, until a signal says to stop, and writes the reports. Throws BadInput.
StoredResults run_campaign(const CampaignRequest& request);

/// A few lines for `check`. Throws BadInput.
std::string summarise_campaign(const std::string& name, const SetupRequest& flags);

} // namespace driveloop
