#pragma once

#include <array>
#include <cstdint>

// What a tyre model is asked and what it answers. All of it is in the contact frame: x along the wheel's
// heading on the ground, y to the left, z along the ground's normal.
namespace driveloop {

struct TreadMotion {
    double load = 0;     ///< N
    double friction = 0; ///< of the ground
    /// m/s at which the ground moves under the tread; each force has its slip's sign.
    double slip_x = 0;
    double slip_y = 0;
    double rolling_speed = 0; ///< m/s: spin × rolling radius
    double camber = 0;        ///< rad from the ground's normal, top to the right positive
    bool on_right = false;    ///< the side of the vehicle
};

/// What the tread gives besides its two forces.
struct TreadMoments {
    double trail = 0;          ///< m that the side force acts behind the contact's centre
    double aligning = 0;       ///< N·m about z, besides the trail's
    double overturning = 0;    ///< N·m about x
    double rolling_factor = 1; ///< the rolling resistance coefficient over its nominal value
    bool out_of_range = false; ///< whether the model was asked for more than it is valid for
};

/// The steady-state answer, as force = offset + rate × slip speed. A rate is never negative, and is very
/// large while the tread sticks. An offset is zero at rest.
struct TreadGrip {
    std::array<double, 2> rate{};   ///< N·s/m
    std::array<double, 2> offset{}; ///< N
    TreadMoments moments;
};

struct PeakForces {
    double x = 0; ///< N
    double y = 0;
};

/// A steady state as a test rig sets it, in ISO axes.
struct TyrePoint {
    double load = 0;     ///< N
    double kappa = 0;    ///< slip ratio, −1 when locked
    double alpha = 0;    ///< rad that the path lies to the left of the heading
    double camber = 0;   ///< rad
    double speed = 0;    ///< m/s forward
    double pressure = 0; ///< Pa; 0 stands for the tyre's own
};

/// The inputs that a model's data may be valid for only a range of.
enum class TyreInput : std::uint8_t { load, kappa, alpha, camber, pressure };
inline constexpr std::size_t tyre_input_count = 5;

struct TyreForces {
    double fx = 0; ///< N
    double fy = 0;
    double mx = 0; ///< N·m
    double my = 0;
    double mz = 0;
    std::array<bool, tyre_input_count> out_of_range{}; ///< by TyreInput
};

/// Keeps slip ratios finite at rest. A parked tyre creeps at less than a tenth of this, in m/s.
inline constexpr double least_rolling_speed = 1e-7;

/// Rubber loses grip with its sliding speed. On a wheel that is locked or nearly so, slip is measured against
/// this many m/s for that purpose; otherwise all the grip would go at the first creep, and the tyre would
/// judder.
inline constexpr double skid_speed = 4;

} // namespace driveloop
