#pragma once

#include "rt_core/control/speed_trace.h"

#include <cstddef>

namespace driveloop {

/// What a cycle asks of its driver now.
struct CycleDemand {
    double speed = 0;        ///< m/s
    double acceleration = 0; ///< m/s²
    double grade = 0;        ///< rise per metre
    bool stand = false;
};

/// A cycle that goes by distance. It turns the targets into a speed that can be driven: gathering speed
/// gently, and slowing in time for each lower target and each stop.
class Route {
public:
    explicit Route(SpeedTrace trace);

    /// The fastest at which it can be begun, in m/s.
    [[nodiscard]] double entry_speed() const noexcept { return entry_.front(); }
    /// Call it once a tick, with the m travelled, the m/s and the s since the last call.
    CycleDemand advance(double distance, double speed, double step) noexcept;
    [[nodiscard]] bool finished() const noexcept { return next_ == entry_.size(); }

private:
    [[nodiscard]] bool stops_at(std::size_t row) const noexcept {
        return trace_.stop[row] > 0 || trace_.speed[row] == 0;
    }

    SpeedTrace trace_;
    std::vector<double> cruise_; ///< m/s to drive on at from each row
    std::vector<double> entry_;  ///< m/s at most on reaching each row
    std::size_t next_ = 0;       ///< the first row not yet passed
    double wanted_ = 0;          ///< m/s
    double stood_ = 0;           ///< s
};

} // namespace driveloop
