#pragma once

#include "rt_core/lesson/lesson_settings.h"

namespace driveloop {

class LessonDrive;

/// One moment of a lesson's drive.
struct DriveMoment {
    double time = 0;         ///< s
    double distance = 0;     ///< m travelled
    double along_route = 0;  ///< m; 0 without a route
    double speed = 0;        ///< m/s, forward
    double acceleration = 0; ///< m/s², forward
    double throttle = 0;
    double brake = 0;
    double steering = 0; ///< rad at the rim
    PlanPose pose;       ///< of the first unit's centre of gravity
    /// Of the frame of each body that is driven: the scene's units and animations.
    std::vector<PlanPose> bodies;
    std::vector<double> plotted; ///< SI, for each of the lesson's plots
};

/// A drive, twenty times a second, for maps and plots and for a rerun to follow.
class DriveTrace {
public:
    /// Call it after every tick; it keeps those that are due.
    void note(const LessonDrive& drive, const LessonSettings& lesson);

    [[nodiscard]] const std::vector<DriveMoment>& moments() const noexcept { return moments_; }
    /// The last moment that is not after `time`, or else the first. There must be one.
    [[nodiscard]] const DriveMoment& at(double time) const;
    /// Its time, distance, motion and pose only, between the moments on either side.
    [[nodiscard]] DriveMoment between(double time) const;
    /// When a distance was reached; the last moment's time if it never was.
    [[nodiscard]] double time_at(double distance) const;

private:
    std::vector<DriveMoment> moments_;
};

} // namespace driveloop
