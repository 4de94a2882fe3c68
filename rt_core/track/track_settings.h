#pragma once

#include "rt_core/suspension/axle.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace driveloop {

inline constexpr std::size_t most_road_wheels = 12; ///< a side

/// A sprocket or an idler, which is fixed to the hull.
struct EndWheelSettings {
    double x = 0;      ///< m, vehicle frame
    double height = 0; ///< m of its centre above the ground, unladen
    double radius = 0; ///< m, to the belt's pins
};

enum class TrackSteeringType : std::uint8_t { controlled_differential, clutch_and_brake, pivot };

struct TrackSteeringSettings {
    TrackSteeringType type = TrackSteeringType::controlled_differential;
    double lock = 0;          ///< rad of the rim
    double torque = 0;        ///< N·m at a sprocket: the most that a steering brake or the pivot drive gives
    double speed_ratio = 0;   ///< of a controlled differential: inner track over outer, with its brake held
    bool feathering = true;   ///< the steering sets the tracks' ratio, and not the brake's torque
    double clutch_torque = 0; ///< N·m that a steering clutch can pass
    /// Of a pivot drive at full lock: the right sprocket's speed less the left's, over the engine's.
    double pivot_gearing = 0;
    double return_torque = 0; ///< N·m of the spring that centres the rim, at full lock
};

/// A pair of tracks, alike left and right, in the vehicle frame.
struct TrackSettings {
    double gauge = 0;     ///< m between the belts' centre lines
    double width = 0;     ///< m, of one belt
    double thickness = 0; ///< m from the wheels' rims, and from the pins, to the belt's outer face
    double belt_mass = 0; ///< kg, of one belt
    double tension = 0;   ///< N
    EndWheelSettings sprocket;
    EndWheelSettings idler;
    std::vector<AxleSettings> road_wheels; ///< independent pairs, from the front
    double road_wheel_radius = 0;          ///< m

    double wheel_stiffness = 0; ///< N/m of a wheel's tyre and the pad under it
    double run_stiffness = 0;   ///< N/m of the belt between two wheels, to an edge that presses on it
    double grip = 1;            ///< multiplies the ground's friction
    double shear_modulus = 0;   ///< m: Janosi and Hanamoto's K on hard ground
    /// The running gear's resistance over its load: at rest, and what each m/s of the belt adds.
    double rolling_resistance = 0;
    double resistance_per_speed = 0;
    TrackSteeringSettings steering;

    [[nodiscard]] const EndWheelSettings& front() const noexcept {
        return sprocket.x > idler.x ? sprocket : idler;
    }
    [[nodiscard]] const EndWheelSettings& rear() const noexcept {
        return sprocket.x > idler.x ? idler : sprocket;
    }
    /// m from the first road wheel to the last.
    [[nodiscard]] double contact_length() const noexcept {
        return road_wheels.front().x - road_wheels.back().x;
    }
};

} // namespace driveloop
