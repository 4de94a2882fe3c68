#pragma once

#include "rt_core/contact/landing_legs.h"
#include "rt_core/multibody/joint.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

struct CouplingState {
    JointState joint;
    LegState legs;
};

/// A joint with its signals, and a trailer's latch and legs.
class Coupling {
public:
    /// Each origin is that of a body frame, in its vehicle frame. Without `legs` it cannot be released.
    Coupling(const JointSettings& joint, const std::optional<LegSettings>& legs, const Vec3& leader_origin,
             const Vec3& follower_origin, const std::string& prefix, SignalTable& table);

    /// `steering` is the rad that the driver asks a centre joint to turn the vehicle left by.
    void work(CouplingState& state, double steering, std::span<const double> signals,
              double step) const noexcept;
    /// `leader_equations` is null if the hitch is fixed to the ground.
    void add_forces(CouplingState& state, const UnitState& leader, const UnitState& follower,
                    const Ground& ground, double step, BodyEquations* leader_equations,
                    BodyEquations& follower_equations) const noexcept;
    /// Gives the J that the joint and the legs took.
    static double advance(CouplingState& state, const Vec6& leader_change, const Vec6& follower_change,
                          double step) noexcept {
        return Joint::advance(state.joint, leader_change, follower_change, step) +
               LandingLegs::advance(state.legs, follower_change, step);
    }
    void publish(const CouplingState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const Joint& joint() const noexcept { return joint_; }

private:
    Joint joint_;
    OutputGroup<9> outputs_;

    std::optional<LandingLegs> legs_;
    SignalId release_ = 0;
    SignalId wind_ = 0;
    OutputGroup<6> trailer_outputs_;
};

} // namespace driveloop
