#include "rt_core/world/coupling.h"

namespace driveloop {

Coupling::Coupling(const JointSettings& joint, const std::optional<LegSettings>& legs,
                   const Vec3& leader_origin, const Vec3& follower_origin, const std::string& prefix,
                   SignalTable& table)
    : joint_(joint, leader_origin, follower_origin),
      outputs_(table, prefix + "joint.",
               {{"roll", "rad", "against the leader, right side down positive"},
                {"pitch", "rad", "against the leader, nose down positive"},
                {"yaw", "rad", "heading against the leader's, left positive; negative in a left turn"},
                {"fx", "N", "the joint's pull along the leader's x; negative when the unit pushes"},
                {"fy", "N", "the joint's force on the unit, to the leader's left"},
                {"fz", "N", "the joint's force on the unit, along the leader's z"},
                {"roll_torque", "N·m", "the joint's torque on the unit, about its roll axis"},
                {"pitch_torque", "N·m", "the joint's torque on the unit, about its pitch axis"},
                {"yaw_torque", "N·m", "the joint's torque on the unit, about its yaw axis"}}) {
    if (!legs) {
        return;
    }
    legs_.emplace(*legs, follower_origin);
    release_ = add_switch(table, prefix + "joint.release", "1 opens the latch");
    wind_ = table.add_input(
        {prefix + "legs.wind", "1", "1 winds the legs down, −1 up, and 0 leaves them", whole_number, -1, 1});
    trailer_outputs_ = {table,
                        prefix,
                        {{"joint.latched", "1", "1 while the trailer is coupled", whole_number},
                         {"joint.gap_x", "m", "of the pin ahead of the hitch, in the leader's axes"},
                         {"joint.gap_y", "m", "of the pin to the left of the hitch"},
                         {"joint.gap_z", "m", "of the pin above the hitch"},
                         {"legs.down", "1", "0 wound up, to 1 wound down"},
                         {"legs.load", "N", "the ground's normal force on the legs"}}};
}

void Coupling::work(CouplingState& state, double steering, std::span<const double> signals,
                    double step) const noexcept {
    if (legs_) {
        joint_.work_latch(state.joint, signals[release_] != 0, step);
        legs_->wind(state.legs, signals[wind_], step);
    } else if (joint_.settings().type == JointType::centre) {
        joint_.steer(state.joint, -steering, step);
    }
}

void Coupling::add_forces(CouplingState& state, const UnitState& leader, const UnitState& follower,
                          const Ground& ground, double step, BodyEquations* leader_equations,
                          BodyEquations& follower_equations) const noexcept {
    joint_.find_rows(state.joint, leader, follower, step);
    Joint::add_rows(state.joint, step, leader_equations, follower_equations);
    if (legs_) {
        legs_->add_forces(state.legs, follower, ground, step, follower_equations);
    }
}

void Coupling::publish(const CouplingState& state, std::span<double> signals) const noexcept {
    const JointState& joint = state.joint;
    const auto [roll, pitch, yaw] = joint.angles;
    const auto [fx, fy, fz, mx, my, mz] = joint.load;
    outputs_.write(signals, roll, pitch, yaw, fx, fy, fz, mx, my, mz);
    if (legs_) {
        trailer_outputs_.write(signals, joint.latched, joint.gap.x, joint.gap.y, joint.gap.z, state.legs.down,
                               state.legs.load);
    }
}

} // namespace driveloop
