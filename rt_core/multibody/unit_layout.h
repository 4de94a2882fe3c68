#pragma once

#include "rt_core/multibody/tank.h"
#include "rt_core/suspension/axle.h"
#include "rt_core/track/track_settings.h"
#include "rt_core/tyre/tyre.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

struct Payload : MassProperties {
    std::string name;
};

/// A sprung body on its axles, in the vehicle frame: ISO axes with z = 0 on the ground, unladen and at rest.
struct UnitSettings {
    MassProperties body; ///< sprung and unladen
    std::vector<Payload> payloads;
    std::vector<TankSettings> tanks;
    double drag_area = 0;            ///< m², drag coefficient × frontal area
    std::vector<AxleSettings> axles; ///< from the front
    std::vector<TyreSettings> tyres; ///< one for each axle
    /// With tracks, the one axle is the sprockets, and the body includes the belts and road wheels.
    std::optional<TrackSettings> tracks;

    /// Those that carry the body: the axles, or else the pairs of road wheels.
    [[nodiscard]] const std::vector<AxleSettings>& supports() const noexcept {
        return tracks ? tracks->road_wheels : axles;
    }
};

/// The body with its payloads, and its liquids at rest.
MassProperties laden_body(const UnitSettings& unit);

/// A rigid body sags by a + b x + c y in the vehicle frame. This gives its springs' force and their moments
/// ∑ F x and ∑ F y, from (a, b, c).
Mat3 support_stiffness(const std::vector<AxleSettings>& axles);

/// The force of each spring for such a sag, left then right and in N.
std::vector<Vec2> spring_forces(const std::vector<AxleSettings>& axles, const Vec3& sag);

/// The mean load on each axle's two wheels, in N, under those springs.
std::vector<double> wheel_loads(const std::vector<AxleSettings>& axles, const std::vector<Vec2>& springs);

/// The force of each spring, left then right and in N, that holds `sprung` on level ground.
std::vector<Vec2> static_spring_forces(const MassProperties& sprung, const std::vector<AxleSettings>& axles);

/// The x of the line that the unit turns about at walking pace: the mean of the axles that are not steered.
double turning_line(const std::vector<AxleSettings>& axles);

/// rad that the laden body rolls for each m/s² of lateral acceleration.
double roll_gradient(const UnitSettings& unit);

} // namespace driveloop
