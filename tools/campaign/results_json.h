#pragma once

#include "tools/campaign/results.h"

#include <string>

namespace driveloop {

/// The public report.
std::string json_report(const CampaignResults& results);

/// A journal is the report on one line, and then a line for each run that has ended since.
std::string journal_heading(const CampaignResults& results);
std::string journal_line(const RunOutcome& run);
/// A last line that was cut short is passed over. Throws BadInput for any other damage.
CampaignResults read_journal(const std::string& path);

} // namespace driveloop
