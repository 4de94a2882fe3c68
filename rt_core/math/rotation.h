#pragma once

#include "rt_core/math/elementary.h"
#include "rt_core/math/vec3.h"

namespace driveloop {

/// A unit quaternion that takes body-frame components to the world frame.
struct Quaternion {
    double w = 1;
    Vec3 v;
};

/// `q` turned about its own axes by a rotation vector, in rad.
inline Quaternion turned(const Quaternion& q, const Vec3& rotation) noexcept {
    // (1, tan(θ/2) n) has the right direction; the series for the tangent is ample for one step's turn.
    const double angle2 = dot(rotation, rotation);
    const Vec3 t = (0.5 + angle2 * (1.0 / 24 + angle2 * (1.0 / 240))) * rotation;
    const double w = q.w - dot(q.v, t);
    const Vec3 v = q.w * t + q.v + cross(q.v, t);
    const double scale = 1 / std::sqrt(w * w + dot(v, v));
    return {scale * w, scale * v};
}

inline Mat3 to_matrix(const Quaternion& q) noexcept {
    const auto [x, y, z] = q.v;
    return {{1 - 2 * (y * y + z * z), 2 * (x * y + q.w * z), 2 * (x * z - q.w * y)},
            {2 * (x * y - q.w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + q.w * x)},
            {2 * (x * z + q.w * y), 2 * (y * z - q.w * x), 1 - 2 * (x * x + y * y)}};
}

/// Roll, pitch and yaw in rad, as x, y and z. They are applied in the order yaw, pitch, roll (ISO 8855).
inline Vec3 to_angles(const Mat3& r) noexcept {
    return {math::atan2(r.y.z, r.z.z), math::atan2(-r.x.z, std::sqrt(r.x.x * r.x.x + r.x.y * r.x.y)),
            math::atan2(r.x.y, r.x.x)};
}

inline Quaternion from_angles(const Vec3& angles) noexcept {
    const auto [sr, cr] = math::sin_cos(angles.x / 2);
    const auto [sp, cp] = math::sin_cos(angles.y / 2);
    const auto [sy, cy] = math::sin_cos(angles.z / 2);
    return {cy * cp * cr + sy * sp * sr,
            {cy * cp * sr - sy * sp * cr, cy * sp * cr + sy * cp * sr, sy * cp * cr - cy * sp * sr}};
}

} // namespace driveloop
