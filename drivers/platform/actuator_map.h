#pragma once

#include "drivers/platform/base_settings.h"
#include "rt_core/motion/geometry.h"

namespace driveloop {

/// Between a pose and the whole numbers that a controller takes for its outputs.
class ActuatorMap {
public:
    /// Throws BadInput if the rig's legs do not fit the controller's `outputs`.
    ActuatorMap(const BaseSettings& settings, const GeometrySettings& rig, std::size_t outputs);

    [[nodiscard]] std::size_t leg_count() const noexcept { return geometry_.leg_count(); }
    [[nodiscard]] std::size_t output_of(std::size_t leg) const noexcept { return legs_[leg].output; }

    /// For each leg; never beyond the ends of its stroke.
    [[nodiscard]] std::array<std::uint16_t, most_legs> counts_at(const Pose& pose) const noexcept;
    /// Nothing if the legs cannot stand so.
    [[nodiscard]] std::optional<Pose> pose_of(const Legs& counts, const Pose& guess) const noexcept;

private:
    struct Leg {
        std::size_t output = 0;
        double bottom = 0;
        double top = 0;
    };

    Geometry geometry_;
    std::array<Leg, most_legs> legs_{};
};

} // namespace driveloop
