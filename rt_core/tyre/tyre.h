#pragma once

#include "rt_core/multibody/step_equations.h"
#include "rt_core/tyre/linear_tread.h"
#include "rt_core/tyre/magic_tread.h"
#include "rt_core/tyre/soil_tread.h"
#include "rt_core/tyre/tmeasy.h"

#include <variant>

namespace driveloop {

struct TyreSettings {
    double radius = 0;  ///< m, unloaded
    double width = 0;   ///< m
    double inertia = 0; ///< kg·m² about the spin axis, with the rim and brake
    /// N/m and N·s/m of the carcass: along the contact frame's x and y, and vertically.
    Vec3 stiffness;
    Vec3 damping;
    double rolling_resistance = 0; ///< force over load
    /// Whether the force along the heading turns the wheel at the loaded radius, and not the rolling radius.
    bool torque_at_loaded_radius = false;
    std::variant<TmeasySettings, LinearTreadSettings, MagicTreadSettings> tread;
};

/// N, whatever the model.
double nominal_load(const TyreSettings& tyre);
/// Tyres side by side share one spin, so they act as one that is that many times as strong and as heavy.
TyreSettings side_by_side(TyreSettings tyre, double count);

/// The tread band moves out less than the hub moves down: the tyre rolls on its radius less a third of
/// its deflection.
constexpr double rolling_radius(double radius, double deflection) noexcept {
    return radius - deflection / 3;
}

/// In the contact frame.
struct TyreState {
    Vec2 deflection{};             ///< m that the tread is drawn from the rim
    Vec2 tread_slip{};             ///< m/s of the ground under the tread
    double twist = 0;              ///< the bore torque over its limit, −1 to 1
    Vec3 force;                    ///< N, of the ground on the tyre
    double aligning_torque = 0;    ///< N·m about the ground's normal
    double overturning_torque = 0; ///< N·m about the heading
    double rolling_factor = 1;     ///< the rolling resistance coefficient over its nominal value
};

/// How the rim moves over the ground, in the contact frame.
struct RimMotion {
    double load = 0; ///< N
    double friction = 0;
    Vec2 slip{};              ///< m/s of the ground under the rim
    double rolling_speed = 0; ///< m/s
    double bore_rate = 0;     ///< rad/s about the ground's normal
    double camber = 0;        ///< rad from the ground's normal, top to the right positive
    bool on_right = false;    ///< the side of the vehicle
    double firmness = 1;      ///< the share of its cornering stiffness that a deflated tyre has left
};

/// The force over one step, as a straight line in the rim's slip at the step's end.
struct TyreResponse {
    Vec2 force{}; ///< N, if the slip stays as it is
    Vec2 slope{}; ///< N·s/m
    Vec2 slip{};  ///< m/s, as it is
    TreadMoments moments;
};

/// A carcass spring and damper in series with the tread's grip: a spring at rest, and a relaxation length
/// when rolling.
class Tyre {
public:
    explicit Tyre(const TyreSettings& settings);

    [[nodiscard]] TyreResponse respond(const TyreState& state, const RimMotion& motion,
                                       double step) const noexcept;
    /// The same, with the soil's grip in the place of the tread's own.
    [[nodiscard]] TyreResponse respond_on(const SoilTread& soil, const TyreState& state,
                                          const RimMotion& motion, double step) const noexcept;
    /// `slip_change` is what the solve added to the rim's slip.
    void advance(TyreState& state, const RimMotion& motion, const TyreResponse& response,
                 const Vec2& slip_change, double step) const noexcept;

    [[nodiscard]] const TyreSettings& settings() const noexcept { return settings_; }
    /// N/rad at small slip.
    [[nodiscard]] double cornering_stiffness(double load) const noexcept;
    [[nodiscard]] PeakForces peak(double load, double friction) const noexcept;
    /// The forces once the deflections have settled, on ground of the given friction.
    [[nodiscard]] TyreForces steady_state(const TyrePoint& point, double friction) const noexcept;

private:
    template <typename Tread>
    [[nodiscard]] TyreResponse respond(const Tread& tread, const TyreState& state, const RimMotion& motion,
                                       double step) const noexcept;

    TyreSettings settings_;
    std::variant<Tmeasy, LinearTread, MagicTread> tread_;
    Vec2 stiffness_;
    Vec2 damping_;
    double inverse_contact_length_; ///< 1/m, at the nominal load
    double bore_radius_;            ///< m: the arm of friction about the contact's centre
};

} // namespace driveloop
