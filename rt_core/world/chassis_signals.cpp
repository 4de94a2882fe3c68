#include "rt_core/world/chassis.h"

namespace driveloop {

void Chassis::declare_signals(const std::string& prefix, SignalTable& table) {
    body_outputs_ = {
        table,
        prefix + "body.",
        {{"x", "m", "centre of gravity, world frame"},
         {"y", "m", "centre of gravity, world frame"},
         {"z", "m", "centre of gravity, world frame"},
         {"roll", "rad", "right side down positive"},
         {"pitch", "rad", "nose down positive"},
         {"yaw", "rad", "heading from world x, left positive, within ±π"},
         {"vx", "m/s", "forward velocity, body frame"},
         {"vy", "m/s", "leftward velocity, body frame"},
         {"vz", "m/s", "upward velocity, body frame"},
         {"ax", "m/s²", "forward acceleration, body frame, without gravity"},
         {"ay", "m/s²", "leftward acceleration, body frame, without gravity"},
         {"az", "m/s²", "upward acceleration, body frame, without gravity"},
         {"roll_rate", "rad/s", "angular velocity about the body's x"},
         {"pitch_rate", "rad/s", "angular velocity about the body's y"},
         {"yaw_rate", "rad/s", "angular velocity about the body's z"},
         {"speed", "m/s", "magnitude of the velocity"},
         {"sideslip", "rad", "velocity's angle to the left of the body's axis; fades out below 0.5 m/s"},
         {"distance", "m", "length of the path travelled"},
         {"mass", "kg", "with its axles and its present load"}}};
    if (first_wheel_ == 0) {
        steering_outputs_ = {
            table,
            "steering.",
            {{"column_torque", "N·m", "the road's torque on the column before assistance, left positive"},
             {"lock", "rad", "greatest rim angle each way"}}};
    }
    for (std::size_t w = 0; w < unit_.wheel_count(); ++w) {
        steer_offsets_.push_back(table.add_input(
            {wheel_prefix(first_wheel_ + w) + "steer_offset", "rad",
             "added to this wheel's steer angle, left positive, on any axle", false, -1.5, 1.5}));
        wheel_outputs_.push_back(
            {table,
             wheel_prefix(first_wheel_ + w),
             {{"speed", "rad/s", "spin, forward positive"},
              {"load", "N", "the ground's normal force"},
              {"fx", "N", "the ground's force along the wheel's heading"},
              {"fy", "N", "the ground's force to the wheel's left"},
              {"slip", "1", "slip speed over forward speed (at least 0.5 m/s); −1 when locked"},
              {"slip_angle", "rad", "the contact's path to the left of the wheel's heading"},
              {"steer", "rad", "steer angle without toe, left positive"},
              {"angle", "rad", "angle to the body with toe, bump steer and roll steer, left positive"},
              {"travel", "m", "spring compression from the unladen length"},
              {"sinkage", "m", "depth below the undisturbed ground; 0 on hard ground"},
              {"soil_resistance", "N",
               "against the wheel's heading, from pressing soil down and shoving it ahead"},
              {"out_of_range", "1",
               "steps so far in which the tyre was outside the ranges of its .tir file"}}});
    }
}

void Chassis::publish(const ChassisState& state, std::span<double> signals) const noexcept {
    // Ratios to the forward speed mean nothing at rest. This floor affects only what is shown.
    const auto at_least_crawl = [](double speed) { return std::max(std::abs(speed), 0.5); };
    const UnitState& unit = state.unit;
    const Vec3 centre = unit.position + unit.rotation * unit.whole.centre;
    const Vec3 angles = to_angles(unit.rotation);
    const auto& [v, a, specific_force, turning] = state.motion;
    body_outputs_.write(signals, centre.x, centre.y, centre.z, angles.x, angles.y, angles.z, v.x, v.y, v.z,
                        a.x, a.y, a.z, turning.x, turning.y, turning.z, norm(v),
                        math::atan2(v.y, at_least_crawl(v.x)), state.distance, unit.whole.mass);
    if (first_wheel_ == 0) {
        steering_outputs_.write(signals, column_torque(state), steering_.lock);
    }
    cargo_.publish(unit, signals);
    sharing_.publish(state.lifts, signals);
    if (running_gear_) {
        running_gear_->publish(state.running_gear, unit, wheel_outputs_, signals);
    }
    for (std::size_t w = 0; w < state.contacts.size(); ++w) {
        const Vec3& force = state.contacts[w].tyre().force;
        const RimMotion& rim = state.contacts[w].motion();
        const double forward = at_least_crawl(rim.rolling_speed - rim.slip[0]);
        wheel_outputs_[w].write(signals, unit.spins[w], force.z, force.x, force.y, rim.slip[0] / forward,
                                math::atan2(-rim.slip[1], forward), state.steer_angles[w],
                                state.steer_angles[w] + unit.corners[w].toe_angle,
                                unit_.axles()[w / 2].travel(unit.axles[w / 2], w % 2),
                                std::max(state.contacts[w].on_soil().support().sinkage, 0.0),
                                state.contacts[w].soil_resistance(), state.contacts[w].steps_out_of_range());
    }
}

} // namespace driveloop
