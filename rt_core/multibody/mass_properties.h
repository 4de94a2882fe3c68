#pragma once

#include "rt_core/math/vec3.h"

namespace driveloop {

struct MassProperties {
    double mass = 0; ///< kg
    Vec3 centre;     ///< m
    Mat3 inertia;    ///< kg·m², the tensor about the centre
};

/// A sum over a unit's parts, in its body frame.
struct Momentum {
    Vec3 linear;
    Vec3 angular;      ///< about the frame's origin
    Vec3 centre;       ///< of mass; while it is being summed, the first moment
    double energy = 0; ///< J, kinetic
};

/// The inertia of a point mass about the origin.
constexpr Mat3 point_inertia(double mass, const Vec3& position) noexcept {
    const double polar = mass * dot(position, position);
    return Mat3{{polar, 0, 0}, {0, polar, 0}, {0, 0, polar}} + outer(-mass, position);
}

/// Of a uniform box about its centre.
constexpr Mat3 box_inertia(double mass, const Vec3& size) noexcept {
    return point_inertia(mass / 12, {size.x, 0, 0}) + point_inertia(mass / 12, {0, size.y, 0}) +
           point_inertia(mass / 12, {0, 0, size.z});
}

/// Two bodies fixed together. Both are given in one frame.
MassProperties joined(const MassProperties& a, const MassProperties& b);

/// The principal moments, least first. A real body's are positive, and the two least add up to the third
/// or more.
Vec3 principal_moments(const Mat3& inertia);

Mat3 inverse(const Mat3& matrix);

} // namespace driveloop
