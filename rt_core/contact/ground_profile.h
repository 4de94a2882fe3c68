#pragma once

#include "rt_core/terrain/ground.h"

#include <array>
#include <span>

namespace driveloop {

/// A wheel in the world frame. Its own frame has the hub as origin, x level and forward, y along the spin
/// axis and z upward in the wheel's plane.
struct WheelPose {
    Vec3 hub;
    Mat3 axes;
    double radius = 0;   ///< m, unloaded
    double shoulder = 0; ///< m: the radius of the tyre's cross section

    /// The unloaded tyre's lowest point.
    [[nodiscard]] Vec3 foot() const noexcept { return hub - radius * axes.z; }
};

/// Where the ground crosses the wheel's plane, in the wheel's frame.
struct ProfileVertex {
    double x = 0; ///< m
    double z = 0;
    double x_by_y = 0; ///< how the crossing moves if the plane moves left
    double z_by_y = 0;
};

/// A steep face beside the wheel, at its point nearest the centre of the tyre's lowest cross section.
struct SideFace {
    Vec3 normal;      ///< unit, in the wheel's frame
    double depth = 0; ///< m that it reaches into the tyre; negative if it is clear
};

/// What of the ground a profile shows. A wheel on soil meets the soil, which gives way, apart from the
/// obstacles that stand out of it.
enum class GroundPart : std::uint8_t {
    all,
    bed,       ///< on soil, the soil alone, which goes on under the obstacles; elsewhere, everything
    obstacles, ///< those alone
};

/// The ground along a wheel's plane, from a radius behind the hub to a radius ahead, and beside it.
class GroundProfile {
public:
    static constexpr std::size_t stations_per_radius = 5;
    static constexpr std::size_t station_count = 2 * stations_per_radius + 2;
    static constexpr std::size_t most_edges = 2;
    static constexpr std::size_t halvings = 8;

    /// `phase`, from 0 to 1, is how much of their spacing the stations are shifted back by.
    GroundProfile(const Ground& ground, const WheelPose& wheel, double phase,
                  GroundPart part = GroundPart::all) noexcept;

    /// From back to front.
    [[nodiscard]] std::span<const ProfileVertex> vertices() const noexcept {
        return {vertices_.data(), count_};
    }
    [[nodiscard]] const std::optional<SideFace>& side_face() const noexcept { return side_face_; }
    /// The ground under the tyre's lowest point.
    [[nodiscard]] const GroundPoint& below() const noexcept { return below_; }
    /// Whether the wheel is on soil, and an obstacle stands near.
    [[nodiscard]] bool has_obstacles() const noexcept { return has_obstacles_; }

private:
    std::array<ProfileVertex, station_count + most_edges * halvings> vertices_;
    std::size_t count_ = 0;
    GroundPoint below_;
    std::optional<SideFace> side_face_;
    bool has_obstacles_ = false;
};

} // namespace driveloop
