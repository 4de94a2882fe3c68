#pragma once

#include "tools/cli/command.h"
#include "tools/run/run_plan.h"

namespace driveloop {

/// `driveloop run --station`. `records` is the folder that the command line names, if any. Throws BadInput.
ExitStatus run_station(RunRequest request, const std::string& records, bool json);

} // namespace driveloop
