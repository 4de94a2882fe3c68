#include "config/reader/vehicle/parts.h"

namespace driveloop {

AxleSettings read_axle(const Section& section) {
    AxleSettings axle{.solid = section.choice("suspension", {"independent", "solid"}) == 1,
                      .steered = section.flag_or("steered", false),
                      .x = section.value("x", Quantity::length, {-100, 100}),
                      .track = section.value("track", Quantity::length, {0.1, 20}),
                      .unsprung_mass = section.value("unsprung_mass", Quantity::mass, positive)};
    // A beam with a wheel at each end has about 0.7 of the inertia that it would with all its mass at the
    // hubs.
    axle.roll_inertia = section.value_or("roll_inertia", 0.7 * axle.unsprung_mass * square(axle.track / 2),
                                         Quantity::inertia, positive);
    axle.spring_track = section.value_or("spring_track", 0.55 * axle.track, Quantity::length, positive);
    axle.spring_rate = section.value("spring_rate", Quantity::stiffness, positive);
    axle.bump_damping = section.value("damping", Quantity::damping, not_negative);
    axle.rebound_damping =
        section.value_or("rebound_damping", axle.bump_damping, Quantity::damping, not_negative);
    axle.bump_travel = section.value("bump_travel", Quantity::length, positive);
    axle.rebound_travel = section.value("rebound_travel", Quantity::length, positive);
    axle.stop_rate = section.value_or("stop_rate", 20 * axle.spring_rate, Quantity::stiffness, positive);
    axle.anti_roll_rate = section.value_or("anti_roll_rate", 0, Quantity::angular_stiffness, not_negative);
    axle.roll_centre_height = section.value_or("roll_centre_height", 0, Quantity::length, {-1, 3});
    axle.toe_in = section.value_or("toe_in", 0, Quantity::angle, {-10 * degree, 10 * degree});
    return axle;
}

} // namespace driveloop
