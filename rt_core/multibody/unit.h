#pragma once

#include "rt_core/math/rotation.h"
#include "rt_core/multibody/unit_layout.h"

namespace driveloop {

/// The body frame has ISO axes and its origin at the centre of the sprung mass, laden as its settings say.
struct UnitState {
    Vec3 position; ///< m, world frame
    Quaternion orientation;
    Mat3 rotation; ///< the orientation as a matrix
    Vec3 velocity; ///< m/s, world frame
    /// rad/s, body frame. The last step's precession has yet to reach it: add `precession` for the present
    /// rate.
    Vec3 angular_velocity;
    Vec3 precession;
    std::vector<AxleState> axles;
    std::vector<double> spins; ///< rad/s of each wheel against the body, forward positive

    std::vector<SloshState> liquids;

    /// As laden at present, in the body frame.
    MassProperties sprung; ///< without the liquids that slosh
    MassProperties whole;  ///< at zero travel, with the liquids at rest
    Mat3 inverse_inertia;  ///< of the whole

    /// Of the whole unit, in the world frame; the angular momentum is about its centre of mass.
    Vec3 momentum;
    Vec3 angular_momentum;
    double kinetic_energy = 0; ///< J

    std::vector<Corner> corners; ///< as placed for the step
    Vec3 acceleration;           ///< m/s² over the last step, body frame, without gravity
    Vec3 angular_acceleration;   ///< rad/s²
};

/// A free sprung body with its axles and spinning wheels: mass matrix, gravity and integration.
class VehicleUnit {
public:
    /// `preloads` are the springs' forces at zero travel, in N.
    VehicleUnit(const UnitSettings& settings, const std::vector<Vec2>& preloads);

    /// At rest and at zero travel, with its corners still to be placed.
    [[nodiscard]] const UnitState& initial_state() const noexcept { return initial_; }
    /// Replaces the payloads by one body, given in the vehicle frame. Reset the momenta afterwards.
    void set_payload(UnitState& state, const MassProperties& payload) const noexcept;
    /// Makes the momenta those of the speeds. Call it after setting speeds by hand, with the corners placed.
    void reset_momentum(UnitState& state) const noexcept;

    /// Starts a step's equations with inertia, gravity (m/s², world frame), air drag and the suspension.
    void begin(UnitState& state, const Vec3& gravity, double air_density, TimeStep step,
               const UnitEquations& equations) const noexcept;
    void advance(UnitState& state, const UnitChanges& changes, TimeStep step) const noexcept;

    [[nodiscard]] const std::vector<Axle>& axles() const noexcept { return axles_; }
    [[nodiscard]] const std::vector<Tank>& tanks() const noexcept { return tanks_; }
    [[nodiscard]] std::size_t wheel_count() const noexcept { return 2 * axles_.size(); }
    /// N of air drag for each (m/s)².
    [[nodiscard]] double drag(double air_density) const noexcept { return 0.5 * air_density * drag_area_; }
    /// The whole unit at zero travel, laden as its settings say, in the body frame.
    [[nodiscard]] const MassProperties& whole() const noexcept { return initial_.whole; }
    /// The body frame's origin in the vehicle frame.
    [[nodiscard]] const Vec3& origin() const noexcept { return origin_; }

private:
    [[nodiscard]] Momentum momentum(const UnitState& state, const Vec3& velocity) const noexcept;
    void store_momentum(UnitState& state, const Vec3& velocity) const noexcept;
    Mat3 add_unsprung(const UnitState& state, std::size_t wheel, const Vec3& gravity, double step,
                      AxleEquations& equations) const noexcept;

    Vec3 origin_;
    MassProperties body_;   ///< with the liquids that do not slosh, in the body frame
    MassProperties movers_; ///< the unsprung masses and the other liquids, at rest
    std::vector<Tank> tanks_;
    UnitState initial_;
    double drag_area_;
    std::vector<Axle> axles_;
    std::vector<double> spin_inertia_; ///< kg·m² of one wheel of each axle
};

} // namespace driveloop
