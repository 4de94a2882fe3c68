#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/math/vec3.h"

#include <array>
#include <cstddef>
#include <map>
#include <optional>

namespace driveloop {

/// What a scene fixes about its impacts, or about one of them. The rest comes from the bodies.
struct ImpactChoices {
    std::optional<double> restitution;
    std::optional<double> friction;
    std::optional<double> depth;           ///< m of penetration at which the impulse is exchanged
    std::optional<double> stiffness_ratio; ///< the first body's crush stiffness over the second's
    std::optional<double> plane_heading;   ///< rad from world x of the contact plane, which is then upright
    std::optional<std::array<double, 2>> place; ///< m, world x and y of the point
    std::optional<double> height;               ///< m, its world z
};

struct ImpactSettings {
    static constexpr double usual_depth = 0.1; ///< m

    double min_speed = 1; ///< m/s of closing speed under which a touch is ordinary contact
    ImpactChoices usual;
    std::map<std::size_t, ImpactChoices> overrides; ///< whole, by the impact's number from 1

    [[nodiscard]] const ImpactChoices& choices_for(std::size_t number) const noexcept {
        const auto found = overrides.find(number);
        return found == overrides.end() ? usual : found->second;
    }
};

/// Two bodies at their point of impact, in one frame.
struct ImpactPoint {
    Vec3 velocity; ///< m/s of the first's point against the second's
    Mat3 mobility; ///< the change of that velocity for each N·s on the first and against the second
    Vec3 normal;   ///< unit, from the second to the first
    double restitution = 0;
    double friction = 0;
};

struct ImpactImpulse {
    Vec3 impulse; ///< N·s on the first body
    bool slides = false;
    double deformation_energy = 0; ///< J: the kinetic energy that is lost
};

/// Kudlich and Slibar's impact. There is none between points that are not closing.
ImpactImpulse kudlich_slibar(const ImpactPoint& at) noexcept;

/// What an impact did to one body.
struct ImpactEffect {
    std::size_t body = 0;
    double mass = 0;         ///< kg, with all that is hitched to it; 0 for a body that nothing can move
    double delta_v = 0;      ///< m/s, of its centre of gravity
    double speed_before = 0; ///< m/s
    double speed_after = 0;
    double yaw_rate_before = 0; ///< rad/s
    double yaw_rate_after = 0;
    double force_direction = 0; ///< rad from straight ahead to where the force came from, left positive
    double energy = 0;          ///< J: its share of the deformation energy

    /// m/s: the energy equivalent speed.
    [[nodiscard]] double ees() const noexcept { return mass > 0 ? std::sqrt(2 * energy / mass) : 0; }
    /// 0 where there is no deformation to compare with.
    [[nodiscard]] double gev() const noexcept { return ees() > 1e-6 ? delta_v / ees() : 0; }
};

struct ImpactRecord {
    std::size_t number = 0; ///< from 1
    double time = 0;        ///< s
    Vec3 point;             ///< m, world frame
    double depth = 0;       ///< m
    ImpactPoint at;
    ImpactImpulse result;
    std::array<ImpactEffect, 2> effects;
};

} // namespace driveloop
