#pragma once

#include "rt_core/contact/hard_contact.h"

namespace driveloop {

/// One wheel against the ground over one step. Directions are x, y and z of the contact frame.
class WheelContact {
public:
    /// Finds the contact and adds the tyre's forces to the equations. `steer_rate` is in rad/s.
    void add_forces(const Tyre& tyre, const UnitState& unit, std::size_t wheel, double steer_rate,
                    const Ground& ground, TimeStep step, StepEquations& equations) noexcept;
    /// Settles the tyre's forces and deflections from the solved step.
    void advance(const Tyre& tyre, std::size_t wheel, const SpeedChanges& changes, double step) noexcept;

    /// Multiplies the ground's friction. Settling a vehicle at the start uses it to keep the tyres in place.
    void set_friction_scale(double scale) noexcept { friction_scale_ = scale; }
    void relax() noexcept { tyre_ = {.force = {0, 0, tyre_.force.z}}; }

    [[nodiscard]] const TyreState& tyre() const noexcept { return tyre_; }
    [[nodiscard]] const RimMotion& motion() const noexcept { return motion_; }
    [[nodiscard]] double rolling_radius() const noexcept { return rolling_radius_; } ///< m
    [[nodiscard]] double deflection() const noexcept { return deflection_; }         ///< m, vertical
    /// How often the tyre has been outside what its data are valid for.
    [[nodiscard]] double steps_out_of_range() const noexcept { return steps_out_of_range_; }

private:
    /// How the contact point's speed in one direction follows from the body's and the axle's speeds.
    struct Row {
        Vec6 body{};
        Vec2 travel{};
    };

    HardContact hard_;
    std::array<Row, 3> rows_{};
    TyreState tyre_;
    RimMotion motion_;
    TyreResponse response_;
    double load_ = 0;       ///< N over the step, if no speed changes
    double load_slope_ = 0; ///< N·s/m
    double rolling_radius_ = 0;
    double deflection_ = 0;
    double friction_scale_ = 1;
    double steps_out_of_range_ = 0;
};

} // namespace driveloop
