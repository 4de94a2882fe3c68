#include "rt_core/collision/impact.h"

#include "rt_core/collision/body_shape.h"

// An impulse P changes the points' relative velocity u by K P, and the kinetic energy by P·u + ½ P·K P.
//
// Compression ends at a common velocity, P = −K⁻¹u, if friction can give that. Otherwise P lies on the
// friction cone, on the side to which that impulse leans, and ends the closing along the normal alone.
// Restitution multiplies either by 1 + e.
//
// A full impact so loses (1 − e²) ½ u·K⁻¹u. A sliding one that is far off centre and lively could gain
// energy, as any impact with a fixed direction of friction can, so its impulse stops where the loss is zero.
namespace driveloop {

ImpactImpulse kudlich_slibar(const ImpactPoint& at) noexcept {
    const Vec3& u = at.velocity;
    const Vec3& n = at.normal;
    const Mat3& k = at.mobility;
    if (!(dot(u, n) < 0)) {
        return {};
    }
    const auto with_loss = [&](const Vec3& impulse, bool slides) {
        return ImpactImpulse{impulse, slides, std::max(-dot(impulse, u + 0.5 * (k * impulse)), 0.0)};
    };
    const Mat3 adjugate{cross(k.y, k.z), cross(k.z, k.x), cross(k.x, k.y)};
    const Vec3 common = (-1 / dot(k.x, adjugate.x)) * transposed_times(adjugate, u);
    if (norm(square_to(common, n)) <= at.friction * dot(common, n)) {
        return with_loss((1 + at.restitution) * common, false);
    }
    // Where friction on that side could not end the closing, it opposes the slip, or else is left out.
    for (const Vec3& side : {square_to(common, n), -square_to(u, n), Vec3{}}) {
        const Vec3 d = dot(side, side) > 0 ? n + at.friction * normalised(side) : n;
        if (const double opening = dot(n, k * d); opening > 0 && dot(d, u) < 0) {
            const double lossless = -2 * dot(d, u) / dot(d, k * d);
            return with_loss(std::min(-(1 + at.restitution) * dot(u, n) / opening, lossless) * d, true);
        }
    }
    return {};
}

} // namespace driveloop
