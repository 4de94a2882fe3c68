#pragma once

#include "rt_core/multibody/mass_properties.h"
#include "rt_core/multibody/step_equations.h"

#include <string>

namespace driveloop {

enum class TankShape : std::uint8_t { round, box }; ///< of the cross section; a round one may be an ellipse

/// A level tank that lies along the vehicle, in the vehicle frame. Its shell is part of the body.
struct TankSettings {
    std::string name;
    TankShape shape = TankShape::round;
    Vec3 centre;                ///< m
    Vec3 size;                  ///< m inside: length, width and height
    int compartments = 1;       ///< of equal length
    double density = 0;         ///< kg/m³
    double fill = 0;            ///< the share of the volume
    double sway_damping = 0.02; ///< of critical
    double surge_damping = 0.05;
    bool sloshes = true;
};

/// The first mode of the free surface about one axis, as a pendulum of the liquid's whole mass.
struct SloshMode {
    double arm = 0;       ///< m from the metacentre down to the liquid's centre
    double frequency = 0; ///< rad/s
    double limit = 0;     ///< rad at which the liquid has all gone to one side
};

/// Whether there is a free surface worth following.
bool can_slosh(const TankSettings& tank);
/// The liquid as if it were frozen.
MassProperties liquid_at_rest(const TankSettings& tank);
/// Sway, which turns the surface about x, and surge, which turns it about y.
std::array<SloshMode, 2> slosh_modes(const TankSettings& tank);

/// Each pair is sway, then surge. Vectors are in the body frame.
struct SloshState {
    Vec2 angle{}; ///< rad of the surface against the tank
    Vec2 rate{};
    Vec3 place; ///< of the liquid's centre
    std::array<Vec3, 2> by_angle{};
    /// The step's Δrate is `alone` less `by_body` × the body's change of speed.
    Vec2 alone{};
    std::array<Vec6, 2> by_body{};
    Vec2 resistance{}; ///< N·m of damping and of the tank's ends, before the step
    Vec2 resistance_slope{};
    double work = 0; ///< J that it took in the last step
};

/// A liquid that sways and surges in its tank.
class Tank {
public:
    /// `origin` is the body frame's, in the vehicle frame.
    Tank(const TankSettings& settings, const Vec3& origin);

    /// At rest under gravity in this direction.
    [[nodiscard]] SloshState level(const Vec3& gravity) const noexcept;
    [[nodiscard]] const MassProperties& at_rest() const noexcept { return rest_; }

    /// Finds the liquid's place and paths from its angles, at the start of a step.
    void place(SloshState& state) const noexcept;
    /// About the body frame's origin.
    [[nodiscard]] Mat3 inertia(const SloshState& state) const noexcept {
        return rest_.inertia + point_inertia(rest_.mass, state.place);
    }
    void add_momentum(const SloshState& state, const Vec3& velocity, const Vec3& turning,
                      Momentum& sum) const noexcept;
    /// Takes the liquid's two freedoms out of the equations of a body that counts it as rigid.
    void eliminate(SloshState& state, const Vec3& gravity, const Vec3& turning, TimeStep step,
                   const UnitEquations& equations) const noexcept;
    static void advance(SloshState& state, const Vec6& body_change, TimeStep step) noexcept;

private:
    MassProperties rest_;
    std::array<SloshMode, 2> modes_;
    Vec2 swirl_{};   ///< kg·m² of the flow about the liquid's centre, which turns with the surface
    Vec2 damping_{}; ///< N·m·s/rad
};

} // namespace driveloop
