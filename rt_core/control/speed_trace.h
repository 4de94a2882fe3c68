#pragma once

#include <vector>

namespace driveloop {

/// A drive cycle. By time, the speed to hold is linear between rows. By distance, each row's speed is the
/// target from there on.
struct SpeedTrace {
    std::vector<double> time;  ///< s from the first row, strictly rising; empty if the cycle goes by distance
    std::vector<double> speed; ///< m/s
    std::vector<double> grade; ///< rise per metre; empty if the cycle gives none
    std::vector<double> distance; ///< m from the first row, never falling; empty if the cycle goes by time
    std::vector<double> stop;     ///< s to stand at each of those distances

    [[nodiscard]] bool by_distance() const noexcept { return !distance.empty(); }
};

} // namespace driveloop
