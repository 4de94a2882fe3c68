#pragma once

#include "tools/campaign/results.h"

#include <filesystem>
#include <string>

namespace driveloop {

/// A web page of the verdicts: by case, by check and by run, with charts from the recordings in `folder`.
std::string summary_page(const CampaignResults& results, const std::filesystem::path& folder);

} // namespace driveloop
