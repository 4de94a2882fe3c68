#pragma once

#include "rt_core/signals/port.h"
#include "tools/compare/trace.h"

#include <map>
#include <optional>
#include <vector>

namespace driveloop {

/// What the model did, at each of a trace's rows.
struct ReplayedDrive {
    std::map<SignalId, TimeSeries> signals;
    /// The trace's time at which the state stopped being finite. The signals end there.
    std::optional<double> failed_at;
};

/// Replays the trace from its first row up to the time `until`, and keeps the compared signals, the forward
/// speed and those in `more`. `watcher` may be null; it sees every tick, and is awaited between them.
ReplayedDrive replay_drive(const ComparisonSettings& setup, const Trace& trace, double until,
                           const std::vector<SignalId>& more = {}, Port* watcher = nullptr);

} // namespace driveloop
