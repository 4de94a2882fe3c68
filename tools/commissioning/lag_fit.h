#pragma once

#include <vector>

namespace driveloop {

/// One packet's worth of an axis.
struct FollowedPoint {
    double time = 0; ///< s
    double sent = 0; ///< held until the next
    double actual = 0;
    bool fresh = true; ///< whether `actual` is a new reading
};

/// actual = gain × exp(−s dead_time) / (1 + s lag) × sent, and a constant.
struct LagFit {
    double dead_time = 0; ///< s
    double lag = 0;       ///< s
    double gain = 1;
    double misfit = 0; ///< RMS, as a share of `size`
};

/// The trace must begin at rest. `size` is that of its motion.
LagFit fit_lag(const std::vector<FollowedPoint>& trace, double size);

} // namespace driveloop
