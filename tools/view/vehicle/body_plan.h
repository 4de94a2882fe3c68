#pragma once

#include "rt_core/collision/bodies.h"
#include "rt_core/multibody/chain_layout.h"
#include "tools/view/draw/panels.h"

namespace driveloop {

struct VehicleSettings;

/// What one unit's picture is built from, in its vehicle frame.
struct BodyPlan {
    UnitSettings unit;
    std::vector<BodyShape> shapes; ///< never empty
    Bounds bounds;
    BodyStyle style = BodyStyle::plain;
    Srgb colour{};
    std::shared_ptr<const BodyModel> model;

    std::optional<Vec3> eye;        ///< the driver's, if this is the unit that has the seat
    std::optional<std::size_t> cab; ///< the shape round that eye; none for a driver in the open
    bool leads = false;
    std::optional<JointSettings> joint;  ///< to its leader
    std::optional<JointSettings> towing; ///< to its follower
};

/// One for each unit. What the vehicle's files leave open is settled from its sizes. `paint` picks one of the
/// usual colours.
std::vector<BodyPlan> plan_bodies(const VehicleSettings& vehicle, const std::vector<BodySettings>& bodies,
                                  const VehicleLook& look, std::size_t paint);

} // namespace driveloop
