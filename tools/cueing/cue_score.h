#pragma once

#include "rt_core/motion/cueing.h"

#include <functional>
#include <span>
#include <vector>

namespace driveloop {

/// A drive as its driver felt it, with one Ride for each step.
struct RideLog {
    double step = 0; ///< s
    std::vector<Ride> rides;
};

/// What a platform did over a RideLog.
struct PoseLog {
    std::vector<Pose> poses;
    double limited_time = 0; ///< s for which the limiter held it back
};

PoseLog cue_rides(const MotionSettings& settings, const RideLog& log);

/// Tells `each` what the driver would feel at every step, in thresholds: in a vehicle whose motion is `scale`
/// times the log's, and on the platform.
void feel_rides(const RideLog& log, const PoseLog& platform, const Vec3& head, double scale,
                const std::function<void(const Pose& vehicle, const Pose& platform)>& each);

/// How an axis or a leg was used.
struct StrokeUse {
    double least = 0; ///< from neutral
    double most = 0;
    double share = 0; ///< of the way from neutral to the nearer end, at its greatest
    /// s within a twentieth of each limit.
    double travel_time = 0;
    double speed_time = 0;
    double acceleration_time = 0;
};

/// The errors are root mean squares over time, in thresholds.
struct CueScore {
    Pose axis_errors{};
    double error = 0;     ///< of all six together
    double wrong_way = 0; ///< of what is felt on the platform while the vehicle gives the opposite
    double limited_time = 0;
    std::array<StrokeUse, 6> axes{};
    std::vector<StrokeUse> legs;
};

CueScore score_cueing(const RideLog& log, const PoseLog& platform, const GeometrySettings& geometry,
                      double scale);

} // namespace driveloop
