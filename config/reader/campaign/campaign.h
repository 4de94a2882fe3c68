#pragma once

#include "config/reader/setup.h"
#include "config/reader/toml/override.h"

#include <string>
#include <vector>

namespace driveloop {

/// One of the things that a sweep tries.
struct SweepCase {
    std::string name;
    std::vector<Override> changes;
};

struct CampaignSweep {
    std::string name;
    Origin origin;
    std::vector<SweepCase> cases;
};

/// Picks runs out: "surface=ice, speed=100 km/h". Every term must match.
struct RunSelector {
    std::string text;
    Origin origin;
};

/// Every combination of the cases of some sweeps, less those excluded.
struct CampaignSuite {
    std::string name;
    std::vector<Override> changes;
    std::vector<CampaignSweep> sweeps;
    std::vector<RunSelector> excluded;
};

struct CampaignSettings {
    std::string path;
    std::string name; ///< of its file, without the ending
    std::string description;
    CampaignSuite common;              ///< what all suites share
    std::vector<CampaignSuite> suites; ///< never empty: a file without any has one with no name
    int retries = 0;                   ///< further attempts at a paced run that was invalid
    std::vector<std::string> plotted;  ///< names or patterns of the signals that the summary charts
    Origin plotted_origin;             ///< with no file if they are the default
};

/// Reads a shipped name or a path. It checks the campaign's own keys, and not the settings of its runs.
/// Throws BadInput.
CampaignSettings read_campaign(const std::string& name);

} // namespace driveloop
