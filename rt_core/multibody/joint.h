#pragma once

#include "rt_core/multibody/joint_settings.h"
#include "rt_core/multibody/unit.h"

namespace driveloop {

/// A force along one relative speed of two bodies, as a straight line in that speed at the step's end.
struct JointRow {
    Vec6 leader{};
    Vec6 follower{};
    double speed = 0;
    double force = 0; ///< on the follower
    double slope = 0;
    Vec6 reported{}; ///< what each unit of force adds to the joint's force and torques
};

struct JointState {
    bool latched = true;
    bool cocked = false; ///< the pin has left the hitch since it was released, so it latches on its return
    Vec3 gap;            ///< m from the hitch to the pin, in the leader's axes
    Vec3 slack;          ///< m of that gap that the latch has still to draw in
    std::array<double, 3> angles{}; ///< rad: roll, pitch and yaw
    double ram = 0;                 ///< rad of yaw that a centre joint's oil holds
    Vec6 load{}; ///< N on the follower in the leader's axes, then N·m about the joint's roll, pitch and yaw
    std::array<JointRow, 6> rows{};
    std::size_t row_count = 0;
};

/// A hitch on one body and a pin on another. It is compliant, so coupling changes no topology.
class Joint {
public:
    /// Each origin is that of a body frame, in its vehicle frame.
    Joint(const JointSettings& settings, const Vec3& leader_origin, const Vec3& follower_origin);

    /// Opens the latch while `release` lasts, and closes it on a pin that has come home.
    void work_latch(JointState& state, bool release, double step) const noexcept;
    /// Pumps a centre joint towards a yaw, in rad.
    void steer(JointState& state, double yaw, double step) const noexcept;

    /// Measures the gap and the angles, and makes the step's rows.
    void find_rows(JointState& state, const UnitState& leader, const UnitState& follower,
                   double step) const noexcept;
    /// `leader` is null if the hitch is fixed to the ground.
    static void add_rows(const JointState& state, double step, BodyEquations* leader,
                         BodyEquations& follower) noexcept;
    /// After add_rows(): holds the pin rigidly in the hitch for this step.
    static void brace(JointState& state, double step, BodyEquations& leader,
                      BodyEquations& follower) noexcept;
    /// Settles the load from the solved step, and gives the J that the joint took.
    static double advance(JointState& state, const Vec6& leader_change, const Vec6& follower_change,
                          double step) noexcept;

    [[nodiscard]] const JointSettings& settings() const noexcept { return settings_; }
    /// In the body frames.
    [[nodiscard]] const Vec3& hitch() const noexcept { return hitch_; }
    [[nodiscard]] const Vec3& pin() const noexcept { return pin_; }

private:
    struct Relation;

    void hold(JointState& state, const Relation& relation, double step) const noexcept;
    void resist_turning(JointState& state, const Relation& relation, double step) const noexcept;
    void guide_kingpin(JointState& state, const Relation& relation, double step) const noexcept;

    JointSettings settings_;
    Vec3 hitch_;
    Vec3 pin_;
    std::array<std::size_t, 3> order_; ///< the axis fixed in the leader, the one between, and the follower's
};

} // namespace driveloop
