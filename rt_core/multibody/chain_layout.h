#pragma once

#include "rt_core/multibody/joint_settings.h"
#include "rt_core/multibody/unit_layout.h"

#include <optional>

namespace driveloop {

/// Landing legs, or a jockey wheel if they have no track. In the vehicle frame.
struct LegSettings {
    double x = 0;
    double track = 0;
    double lift = 0;         ///< m of the feet above the ground when they are wound up
    double winding_time = 0; ///< s
    double friction = 0;
    SpringDamper leg;
};

/// A unit behind another.
struct FollowerSettings {
    std::string name;
    UnitSettings unit;
    std::size_t leader = 0; ///< 0 is the first unit and 1 the first follower; it comes before this one
    JointSettings joint;
    LegSettings legs;
    /// For a trailer that starts uncoupled: m from the hitch to its pin, forward and left.
    std::optional<Vec2> parked;
};

/// Axles and wheels are numbered through the chain. The units that cannot be uncoupled come first.
struct ChainSettings {
    UnitSettings unit;
    std::vector<FollowerSettings> followers;
    std::optional<JointSettings> anchor; ///< ties the first unit to the ground where it starts

    [[nodiscard]] std::size_t unit_count() const noexcept { return followers.size() + 1; }
    [[nodiscard]] const UnitSettings& unit_at(std::size_t index) const noexcept {
        return index == 0 ? unit : followers[index - 1].unit;
    }
};

/// The number of the first axle of a unit, from 0. Past the last unit it is the number of axles.
std::size_t axles_before(const ChainSettings& chain, std::size_t unit);
inline std::size_t axle_count(const ChainSettings& chain) {
    return axles_before(chain, chain.unit_count());
}
/// One for each axle of the chain.
std::vector<TyreSettings> axle_tyres(const ChainSettings& chain);
/// How many units there are before the first trailer.
std::size_t own_unit_count(const ChainSettings& chain);
/// Where a unit's vehicle frame lies in the first one's, with the chain coupled and straight.
Vec3 frame_offset(const ChainSettings& chain, std::size_t unit);

/// How a unit stands with the chain coupled and straight on level ground.
struct UnitAtRest {
    Vec3 sag;                  ///< as support_stiffness() takes it
    std::vector<Vec2> springs; ///< of its supports
    std::vector<double> wheel_loads;
    double pin_load = 0; ///< N that it puts on its leader
};

std::vector<UnitAtRest> chain_at_rest(const ChainSettings& chain, bool laden);

} // namespace driveloop
