#pragma once

#include "config/reader/campaign/campaign.h"

#include <string>
#include <utility>
#include <vector>

namespace driveloop {

/// Which run of a campaign this is.
struct RunLabel {
    std::size_t number = 0; ///< from 1, in the whole campaign
    std::string suite;
    std::vector<std::pair<std::string, std::string>> cases; ///< each sweep's name, and that of its case

    /// "stops: surface=ice, speed=40 km/h"
    [[nodiscard]] std::string name() const;
    /// Whether each term of "stops, surface=ice" names its suite, its number or a case. `*` is a wildcard.
    [[nodiscard]] bool matches(const std::string& selector) const;
};

/// It points into its campaign, which must outlive it.
struct CampaignRun {
    RunLabel label;
    std::vector<const std::vector<Override>*> layers; ///< a later one wins
};

/// Every run, with the last sweep changing fastest. Throws BadInput.
std::vector<CampaignRun> expand(const CampaignSettings& campaign);

/// Those that match any selector, or all if there is none. Throws BadInput for one that matches no run.
std::vector<CampaignRun> select_runs(std::vector<CampaignRun> runs,
                                     const std::vector<RunSelector>& selectors);

/// The run's settings, with the command line's above them. Throws BadInput.
SetupRequest setup_of(const CampaignRun& run, SetupRequest flags);

/// Throws BadInput if a flag would undo a sweep, so that runs of different names would be the same.
void refuse_swept_flags(const CampaignSettings& campaign, const SetupRequest& flags);

/// Text that is the same for two lists of runs only if their names and settings are, wherever their files
/// lie. Files that the settings name, such as tables and terrain, are left out. Throws BadInput.
std::string identity_of(const std::vector<CampaignRun>& runs, const SetupRequest& flags);

} // namespace driveloop
