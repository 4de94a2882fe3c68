#pragma once

#include "rt_core/math/curve.h"
#include "rt_core/math/elementary.h"
#include "rt_core/multibody/step_equations.h"
#include "rt_core/suspension/travel_curve.h"

#include <algorithm>
#include <optional>

namespace driveloop {

/// N·s/m against travel.
struct DampingByTravel {
    Curve bump;
    Curve rebound;
};

/// What takes the place of an axle's rates. Travel is in m from the unladen position, bump positive.
struct ForceTables {
    TravelCurve spring; ///< N above the preload, against travel
    TravelCurve damper; ///< N against the speed of travel
    /// With a damper table too, it scales that by its value over its value at zero travel.
    std::optional<DampingByTravel> damping;

    [[nodiscard]] bool empty() const noexcept { return spring.empty() && damper.empty() && !damping; }
};

/// How an independent wheel moves and turns, against its travel. A curve that is not given is zero.
struct WheelPath {
    TravelCurve toe_in;  ///< rad, added to the axle's
    TravelCurve camber;  ///< rad, top outward positive, added to the axle's
    TravelCurve caster;  ///< rad that the wheel's carrier leans back
    TravelCurve forward; ///< m, of the hub; zero at zero travel
    TravelCurve outward; ///< m, of the contact; zero at zero travel. Without it, the roll centre decides.

    [[nodiscard]] bool empty() const noexcept {
        return toe_in.empty() && camber.empty() && caster.empty() && forward.empty() && outward.empty();
    }
};

/// Positions are in the vehicle frame, with the unladen vehicle at rest. Rates are for one side.
struct AxleSettings {
    bool solid = false;
    bool steered = false;
    double x = 0;             ///< m
    double track = 0;         ///< m
    double unsprung_mass = 0; ///< kg, both sides
    /// kg·m², of a solid axle with its wheels about the fore-aft axis.
    double roll_inertia = 0;
    double spring_track = 0;       ///< m between a solid axle's springs; other rates act at the wheel
    double spring_rate = 0;        ///< N/m
    double bump_damping = 0;       ///< N·s/m
    double rebound_damping = 0;    ///< N·s/m
    double bump_travel = 0;        ///< m to the bump stop
    double rebound_travel = 0;     ///< m to the rebound stop
    double stop_rate = 0;          ///< N/m
    double anti_roll_rate = 0;     ///< N·m/rad
    double roll_centre_height = 0; ///< m above the ground
    double toe_in = 0;             ///< rad, each wheel
    std::size_t tandem = 0;        ///< a unit's axles with the same number, other than 0, share their load
    bool liftable = false;
    double camber = 0; ///< rad, top outward positive; of an independent axle
    /// rad that a solid axle's wheels steer to the left for each rad that the body rolls to the right.
    double roll_steer = 0;
    ForceTables tables;
    WheelPath path;
};

/// Independent: the left and right wheels' travel in m, bump positive.
/// Solid: heave in m, and roll against the body in rad.
struct AxleState {
    Vec2 position{};
    Vec2 rate{};
    Vec2 added_force{}; ///< N on each spring's own, from a tandem's balance or a lift
};

/// Where one side of an axle is, in the body frame. Each `by_travel` is a derivative by the two coordinates.
struct Corner {
    Vec3 hub;
    std::array<Vec3, 2> hub_by_travel{};
    Vec2 camber_by_travel{}; ///< rad about the body's x
    Vec3 spin_axis;          ///< unit, to the left
    /// Half the unsprung mass is here.
    Vec3 mass_point;
    std::array<Vec3, 2> mass_by_travel{};
    Vec3 mass_curving;    ///< m/s², its acceleration in the body frame if both rates stay as they are
    double toe_angle = 0; ///< rad that toe, bump steer and roll steer turn the wheel to the left
};

class Axle {
public:
    /// `centre` is midway between the hubs in the body frame and `hub_height` is its height above the
    /// ground, both at zero travel. `preload` is each spring's force there, left then right, in N.
    Axle(const AxleSettings& settings, const Vec3& centre, double hub_height, const Vec2& preload);

    /// `side` is 0 for left; `steer` is the wheel's angle before toe.
    [[nodiscard]] Corner corner(const AxleState& state, std::size_t side, math::SinCos steer) const noexcept;
    /// Adds the springs, dampers, stops and anti-roll bar.
    void add_forces(const AxleState& state, TimeStep step, AxleEquations& equations) const noexcept;
    /// Adds what the torques on an independent wheel's carrier do as it turns with travel, which is where
    /// anti-dive comes from. Both are in N·m: the brake's on the wheel, forward positive, and the ground's
    /// about the vertical.
    void add_carrier_torques(const AxleState& state, std::size_t side, double braking, double aligning,
                             double step, AxleEquations& equations) const noexcept {
        if (has_path_) {
            equations.travel_impulse[side] += step * carrier_force(state, side, braking, aligning);
        }
    }

    /// m that one side's spring is compressed from its unladen length.
    [[nodiscard]] double travel(const AxleState& state, std::size_t side) const noexcept {
        return dot(spring_rows_[side], state.position);
    }
    /// N in one side's spring, without the added force.
    [[nodiscard]] double spring_force(const AxleState& state, std::size_t side) const noexcept {
        return preload_[side] + spring(travel(state, side)).force;
    }
    /// N on the ground at rest, judged from the springs' compression as a load-sensing valve does.
    [[nodiscard]] double load(const AxleState& state) const noexcept;
    /// J in the springs, stops and anti-roll bar, from the unladen position.
    [[nodiscard]] double spring_energy(const AxleState& state) const noexcept;
    /// W that the dampers and the added forces take.
    [[nodiscard]] double damper_power(const AxleState& state) const noexcept;
    [[nodiscard]] double corner_mass() const noexcept { return settings_.unsprung_mass / 2; }
    [[nodiscard]] const AxleSettings& settings() const noexcept { return settings_; }

private:
    /// N, and its slope by travel or by the speed of travel.
    struct Resistance {
        double force = 0;
        double slope = 0;
    };

    [[nodiscard]] Corner corner_on_path(const AxleState& state, std::size_t side,
                                        math::SinCos steer) const noexcept;
    [[nodiscard]] double carrier_force(const AxleState& state, std::size_t side, double braking,
                                       double aligning) const noexcept;
    [[nodiscard]] Resistance spring(double travel) const noexcept {
        if (settings_.tables.spring.empty()) {
            return {settings_.spring_rate * travel, settings_.spring_rate};
        }
        const TravelCurve::Point point = settings_.tables.spring.at(travel);
        return {point.value, point.slope};
    }
    [[nodiscard]] Resistance damper(double travel, double rate) const noexcept {
        if (has_tables_) {
            return tabulated_damper(travel, rate);
        }
        return {damping(rate) * rate, damping(rate)};
    }
    [[nodiscard]] Resistance tabulated_damper(double travel, double rate) const noexcept;
    [[nodiscard]] double into_stop(double travel) const noexcept {
        return travel - std::clamp(travel, -settings_.rebound_travel, settings_.bump_travel);
    }
    [[nodiscard]] double damping(double rate) const noexcept {
        return rate > 0 ? settings_.bump_damping : settings_.rebound_damping;
    }

    AxleSettings settings_;
    Vec3 centre_;
    Vec2 preload_;
    math::SinCos toe_;
    Mat2 spring_rows_{};
    Vec2 roll_row_{};
    double above_roll_centre_; ///< m, of a solid axle's centre
    double gyration_radius_;   ///< m, of a solid axle
    double scrub_slope_;       ///< m that an independent wheel moves outward per m of bump
    double hub_height_;        ///< m
    bool has_tables_;
    bool has_path_;
};

} // namespace driveloop
