#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/multibody/step_equations.h"

// Janosi and Hanamoto's stress is the strength times z = 1 − exp(−j / K), after sliding by j. So a piece of
// belt that slides at u follows dz/dt = (u − |u| z) / K, which also serves when u turns or reverses, and is a
// spring at rest.
//
// A patch of length ℓ keeps the mean z of the belt in it. Belt passes through at the rate a = |V| / ℓ, coming
// in with the z that left the patch before:
//     dz/dt = (u − |u| z) / K − a (z_out − z_in),    z_out = z_in + g (z − z_in).
// In steady slip z is exponential along the patch, which gives g = α φ / (1 − φ), with α = |u| / (a K) and
// φ = (1 − exp(−α)) / α. The sum over the patches is then the integral over the track, however few they are.
namespace driveloop {

/// The shear between the ground and one stretch of belt. Directions are along the belt and to its left.
class ShearPatch {
public:
    /// The share of the strength that opposes the sliding over a step, as a straight line in its speed.
    struct Response {
        Vec2 share{};
        double slope = 0; ///< s/m
    };

    /// Sets up a step, and turns `carried` from the shear that comes in to the shear that leaves.
    /// `sliding` is in m/s, `renewal` is a in 1/s, and `modulus` is K in m. A patch that `clings` never
    /// yields.
    Response respond(const Vec2& sliding, double renewal, double modulus, bool clings, double step,
                     Vec2& carried) noexcept {
        // Taking the force this much later than the step's end damps the spring, and alters no steady state.
        constexpr double damping_time = 0.02; // s
        per_modulus_ = 1 / modulus;
        yielding_ = clings ? 0 : per_modulus_;
        const double yield = yielding_ * std::sqrt(dot(sliding, sliding));
        // g, within 2 %.
        const double a2 = square(renewal);
        const double g = 1 + a2 / (a2 + renewal * yield * (1.0 / 3) + square(yield) * (1.0 / 16) + 1e-30);
        renewal_ = renewal * g;
        incoming_ = carried;
        carried = within_unit({blend(carried[0], shear_[0], g), blend(carried[1], shear_[1], g)});
        const double ahead = step + damping_time;
        const double scale = 1 / (1 + ahead * (renewal_ + yield));
        return {after(ahead, sliding, scale), scale * ahead * per_modulus_};
    }

    /// `sliding` is the speed at the step's end.
    void advance(const Vec2& sliding, double step) noexcept {
        shear_ =
            after(step, sliding, 1 / (1 + step * (renewal_ + yielding_ * std::sqrt(dot(sliding, sliding)))));
    }

    /// A patch that is off the ground holds what it would start with.
    void reset(const Vec2& shear) noexcept { shear_ = shear; }
    /// Gives up what it took beyond its strength while it clung.
    void let_slip() noexcept { shear_ = within_unit(shear_); }
    [[nodiscard]] const Vec2& shear() const noexcept { return shear_; }

private:
    static Vec2 within_unit(const Vec2& shear) noexcept {
        const double size2 = dot(shear, shear);
        const double scale = size2 > 1 ? 1 / std::sqrt(size2) : 1;
        return {scale * shear[0], scale * shear[1]};
    }

    /// By backward Euler.
    [[nodiscard]] Vec2 after(double time, const Vec2& sliding, double scale) const noexcept {
        return {scale * (shear_[0] + time * (renewal_ * incoming_[0] + per_modulus_ * sliding[0])),
                scale * (shear_[1] + time * (renewal_ * incoming_[1] + per_modulus_ * sliding[1]))};
    }

    Vec2 shear_{};
    Vec2 incoming_{};
    double renewal_ = 0;     ///< 1/s: a g
    double per_modulus_ = 0; ///< 1/m
    double yielding_ = 0;    ///< 1/m
};

} // namespace driveloop
