#pragma once

#include "tools/campaign/results.h"
#include "tools/run/run_plan.h"

#include <cstdint>
#include <filesystem>

namespace driveloop {

/// Which runs leave a recording.
enum class KeptRecordings : std::uint8_t { failures, all, none };

/// The outcome of a run that is yet to be made, with its fingerprint and clock. It reads all that the run
/// needs but opens no port. Throws BadInput.
RunOutcome prepare_run(const CampaignSettings& campaign, const CampaignRun& run, const RunRequest& flags);

struct RunCircumstances {
    std::filesystem::path folder; ///< of the results
    KeptRecordings kept = KeptRecordings::failures;
    int retries = 0;
    /// A device that cannot be opened for the first run is bad input. Later, it makes the run invalid.
    bool first = false;
};

/// Makes a run that was prepared. If it is told to stop, the verdict stays `not_run`. Throws BadInput.
RunOutcome make_run(const CampaignRun& run, RunOutcome outcome, const RunRequest& flags,
                    const RunCircumstances& circumstances);

} // namespace driveloop
