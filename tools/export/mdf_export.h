#pragma once

#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace driveloop {

struct MdfCounts {
    std::uint64_t samples = 0;
    std::uint64_t frames = 0;
};

/// Writes every recorded sample of the signals, and every CAN frame, as MDF 4.1. Throws BadInput.
MdfCounts export_mdf(const std::string& recording, std::optional<std::size_t> branch,
                     const std::vector<SignalId>& signals, std::ostream& out);

} // namespace driveloop
