#pragma once

#include "tools/view/vehicle/body_plan.h"

// What only the unit with the seat has. All is in that unit's vehicle frame.
namespace driveloop {

struct Mirror {
    enum class Side : std::uint8_t { left, right, centre };

    Side side = Side::left;
    Placement view;        ///< where it is, with x along the middle of what it shows
    double half_width = 0; ///< tangents of half its field
    double half_height = 0;
};

/// Their field is set as a driver would set it, with the vehicle's own flank just in sight.
std::vector<Mirror> mirrors_of(const BodyPlan& plan);
Panels mirror_housings(const BodyPlan& plan);

struct CabFittings {
    Panels dashboard;
    Panels rim; ///< about its column, which is z, with x at twelve o'clock
    Placement column;
    /// The instruments' lower left corner and two sides.
    Vec3 panel_corner, panel_right, panel_up;
};

/// For a plan that has a cab.
CabFittings fit_cab(const BodyPlan& plan);

} // namespace driveloop
