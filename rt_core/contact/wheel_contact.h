#pragma once

#include "rt_core/contact/hard_contact.h"
#include "rt_core/contact/wheel_on_soil.h"

namespace driveloop {

/// One wheel against the ground over one step. Directions are x, y and z of the contact frame.
class WheelContact {
public:
    // The stages of a step, in order. Each is one long chain of roots and divisions, so a caller that takes
    // two wheels through each in turn lets the processor work on both at once.

    /// `soil` is null for a ground that has none.
    ContactFrame find(const TyreSettings& tyre, const UnitState& unit, std::size_t wheel,
                      const Ground& ground, const SoilField* soil, double step) noexcept;
    /// Finds the load and the rim's motion. In soil it leans the frame. `steer_rate` is in rad/s.
    void take_load(const TyreSettings& settings, const UnitState& unit, std::size_t wheel, double steer_rate,
                   ContactFrame& frame, TimeStep step) noexcept;
    void grip(const Tyre& tyre, const ContactFrame& frame, double step) noexcept;
    void add_forces(const ContactFrame& frame, const Corner& corner, std::size_t wheel, double step,
                    const UnitEquations& equations) const noexcept;
    /// Settles the tyre's forces and deflections from the solved step.
    void advance(const Tyre& tyre, std::size_t wheel, const UnitChanges& changes, double step) noexcept;

    /// Multiplies the ground's friction. Settling a vehicle at the start uses it to keep the tyres in place.
    void set_friction_scale(double scale) noexcept { friction_scale_ = scale; }
    /// The share of its air that the tyre has lost, 0 to 1.
    void set_deflation(double share) noexcept { deflation_ = share; }
    void relax() noexcept { tyre_ = {.force = {0, 0, tyre_.force.z}}; }

    [[nodiscard]] const TyreState& tyre() const noexcept { return tyre_; }
    [[nodiscard]] const RimMotion& motion() const noexcept { return motion_; }
    [[nodiscard]] double rolling_radius() const noexcept { return rolling_radius_; } ///< m
    [[nodiscard]] double deflection() const noexcept { return deflection_; }         ///< m, vertical
    /// The ground's unit normal, and its moment about the body frame's origin, both in that frame.
    [[nodiscard]] const Vec6& line_of_load() const noexcept { return rows_[2].body; }
    [[nodiscard]] const WheelOnSoil& on_soil() const noexcept { return on_soil_; }
    /// N against the wheel's heading, from pressing soil down and shoving it ahead.
    [[nodiscard]] double soil_resistance() const noexcept { return soil_resistance_; }
    /// J that pressing the ground and shoving soil took in the last step, without what the tyre's deflection
    /// stored.
    [[nodiscard]] double ground_work() const noexcept { return ground_work_; }
    /// How often the tyre has been outside what its data are valid for.
    [[nodiscard]] double steps_out_of_range() const noexcept { return steps_out_of_range_; }

private:
    /// How the contact point's speed in one direction follows from the body's and the axle's speeds.
    struct Row {
        Vec6 body{};
        Vec2 travel{};
    };

    /// The wheel's carrier at the contact point, in the body frame.
    struct Point {
        Vec3 place;
        std::array<Vec3, 2> by_travel;
        Vec3 velocity;

        [[nodiscard]] Row row(const Vec3& axis) const noexcept {
            return {stacked(axis, cross(place, axis)), {dot(axis, by_travel[0]), dot(axis, by_travel[1])}};
        }
    };
    /// The soil's resistance to being shoved, along the undisturbed ground.
    struct Bulldozing {
        std::array<Row, 2> rows{};
        Vec2 velocity{}; ///< m/s
        Vec2 rate{};     ///< N·s/m
    };

    bool press_soil(const SoilField& soil, const TyreSettings& tyre, const UnitState& unit,
                    const Corner& corner, const ContactFrame& frame, double step) noexcept;
    void bear_on_ground(const TyreSettings& tyre, const ContactFrame& frame, TimeStep step) noexcept;
    void bear_on_soil(const TyreSettings& tyre, const std::array<Vec3, 3>& level, const Point& point,
                      TimeStep step) noexcept;
    static void add_row(Row row, double force, double slope, double step, AxleEquations& axle,
                        const UnitEquations& equations) noexcept;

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
    double deflation_ = 0;
    double steps_out_of_range_ = 0;

    bool in_soil_ = false;
    double closing_ = 0; ///< m/s along the contact's normal, before the step
    double soil_resistance_ = 0;
    double ground_work_ = 0;
    Bulldozing bulldozing_;
    WheelOnSoil on_soil_;
};

} // namespace driveloop
