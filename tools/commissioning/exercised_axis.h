#pragma once

#include "io/text/units.h"
#include "rt_core/motion/geometry.h"

namespace driveloop {

/// One axis of a rig, moved alone.
class ExercisedAxis {
public:
    /// Throws BadInput unless the rig can move in the axis named. The rig must outlive it.
    ExercisedAxis(const std::string& name, const GeometrySettings& rig);

    [[nodiscard]] std::size_t index() const noexcept { return index_; }
    [[nodiscard]] const char* name() const { return pose_names.at(index_); }
    [[nodiscard]] Pose pose_at(double position) const noexcept;
    /// The axis's own, and less where a leg allows less.
    [[nodiscard]] const AxisLimits& limits() const noexcept { return limits_; }

    /// Reads a position. Throws BadInput if it is beyond the travel.
    [[nodiscard]] double read(const std::string& text, const Origin& origin) const;
    /// --size, or else `usual_share` of the shorter side of the travel. Throws BadInput.
    [[nodiscard]] double size(const std::string& text, double usual_share) const;

    /// Positions are shown in mm or degrees.
    [[nodiscard]] const char* unit() const noexcept { return index_ < 3 ? "mm" : "deg"; }
    [[nodiscard]] double in_unit(double position) const noexcept {
        return index_ < 3 ? 1000 * position : position / degree;
    }
    [[nodiscard]] std::string show(double position) const;
    /// Which way a position lies, such as "nose down".
    [[nodiscard]] const char* sense(double position) const;

private:
    std::size_t index_;
    AxisLimits limits_;
};

} // namespace driveloop
