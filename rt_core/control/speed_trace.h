#pragma once

#include <vector>

namespace driveloop {

/// A drive cycle: the speed to hold against time, linear between rows.
struct SpeedTrace {
    std::vector<double> time;  ///< s from the first row, strictly rising
    std::vector<double> speed; ///< m/s
    std::vector<double> grade; ///< rise per metre; empty if the cycle gives none
};

} // namespace driveloop
