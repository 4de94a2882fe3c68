#pragma once

#include "rt_core/multibody/chain_layout.h"
#include "rt_core/multibody/unit.h"
#include "rt_core/terrain/ground.h"

namespace driveloop {

struct LegState {
    struct Foot {
        Vec3 shear; ///< m that the leg is bent along the ground, world frame
        std::array<Vec6, 3> rows{};
        std::array<Vec3, 3> axes{}; ///< two along the ground, then its normal; world frame
        std::array<double, 3> speed{};
        std::array<double, 3> force{}; ///< N; all 0 in the air
        std::array<double, 3> slope{};
    };

    double down = 0; ///< 0 wound up, to 1
    std::array<Foot, 2> feet{};
    double load = 0; ///< N on both
};

/// Two feet that stick to the ground until they skid. They do not sink in soil.
class LandingLegs {
public:
    /// `origin` is the body frame's, in the vehicle frame.
    LandingLegs(const LegSettings& settings, const Vec3& origin) : settings_(settings), origin_(origin) {}

    /// `direction` is 1 for down and −1 for up.
    void wind(LegState& state, double direction, double step) const noexcept {
        state.down = clamp01(state.down + direction * step / settings_.winding_time);
    }
    void add_forces(LegState& state, const UnitState& unit, const Ground& ground, double step,
                    BodyEquations& body) const noexcept;
    /// Gives the J that the legs took.
    static double advance(LegState& state, const Vec6& change, double step) noexcept;

private:
    void touch(LegState::Foot& foot, const Vec3& place, const UnitState& unit, const Ground& ground,
               double step) const noexcept;

    LegSettings settings_;
    Vec3 origin_;
};

} // namespace driveloop
