#pragma once

#include "config/reader/section.h"
#include "rt_core/loop/loop.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

inline constexpr Range step_range{.low = 1e-4, .high = 5e-3}; ///< s

/// What drives a run, paces it and ends it. Whatever is empty was not given.
struct RunSettings {
    std::optional<double> duration; ///< s
    std::optional<Clock> clock;
    Origin clock_origin;
    std::string inputs; ///< the path of a CSV file of input signals
    std::string cycle;  ///< the path of a CSV file of speeds
};

/// The clocks' public names, in the order of their values.
const std::vector<std::string>& clock_names();

/// Reads all of [run] but the step, which is part of the world. It opens no file.
RunSettings read_run(const Section& run);

} // namespace driveloop
