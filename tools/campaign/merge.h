#pragma once

#include "tools/campaign/campaign_runner.h"

#include <string>
#include <vector>

namespace driveloop {

/// Joins the shards of one campaign, and writes its reports and recordings to `out`. Each folder is that of a
/// shard, or holds such folders. Without `out`, they go beside the first shard. Throws BadInput if a shard is
/// missing, or is of another campaign.
StoredResults merge_shards(const std::vector<std::string>& folders, const std::string& out);

} // namespace driveloop
