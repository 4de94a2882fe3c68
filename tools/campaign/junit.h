#pragma once

#include "tools/campaign/results.h"

#include <filesystem>
#include <string>

namespace driveloop {

/// JUnit XML with a test case for each run: a failed one is a failure, an invalid one an error, and one that
/// was not run is skipped. `folder` is that of the results.
std::string junit_report(const CampaignResults& results, const std::filesystem::path& folder);

} // namespace driveloop
