#pragma once

#include "rt_core/math/vec3.h"
#include "rt_core/motion/axis_limiter.h"
#include "rt_core/motion/pose.h"

#include <optional>
#include <vector>

namespace driveloop {

inline constexpr std::size_t most_legs = 6;

/// A linear leg's position is its length between the joints, in m. A crank's is its angle from where its arm
/// is drawn, in rad. Places beyond the rig's legs hold 0.
using Legs = std::array<double, most_legs>;
/// For each leg, the change of its position with each axis of the pose.
using LegSlopes = std::array<Pose, most_legs>;

struct Crank {
    Vec3 shaft;     ///< unit vector, about which the angle is right-handed
    Vec3 arm;       ///< m from the shaft to the rod's lower joint at angle 0, square to the shaft
    double rod = 0; ///< m
};

struct PlatformLeg {
    Vec3 base; ///< m, floor frame: the lower joint, or a crank's centre
    Vec3 top;  ///< m from the platform's centre, in the platform's frame
    std::optional<Crank> crank;
    AxisLimits limits;     ///< of its position in the working travel
    double bottom_end = 0; ///< its position at the ends of its whole stroke
    double top_end = 0;
};

struct GeometrySettings {
    std::vector<PlatformLeg> legs;
    Vec3 centre;  ///< m, floor frame: the point that the pose moves and turns about, at neutral
    Vec3 head;    ///< m: the driver's, from that centre, in the platform's frame
    Pose settled; ///< where it rests without power
    /// The axes that the mechanism leaves free. The others have no travel.
    std::array<bool, 6> free{true, true, true, true, true, true};
    std::array<AxisLimits, 6> axes{};
};

/// Moog's MB-E-6DOF/12/1000.
GeometrySettings reference_hexapod();

/// The kinematics of a platform on its legs. Only the constructor allocates, and any thread may use it.
class Geometry {
public:
    explicit Geometry(GeometrySettings settings);

    [[nodiscard]] const GeometrySettings& settings() const noexcept { return settings_; }
    [[nodiscard]] std::size_t leg_count() const noexcept { return settings_.legs.size(); }
    [[nodiscard]] const Legs& neutral_legs() const noexcept { return neutral_; }

    /// Inverse kinematics. A crank that cannot reach gives NaN.
    [[nodiscard]] Legs legs_at(const Pose& pose) const noexcept;
    [[nodiscard]] LegSlopes slopes_at(const Pose& pose) const noexcept;
    /// Forward kinematics, by at most 30 Newton steps from `guess`; nothing if they do not settle. With more
    /// legs than free axes it gives the pose that fits best.
    [[nodiscard]] std::optional<Pose> pose_of(const Legs& legs, const Pose& guess = {}) const noexcept;

    /// Each leg's position as a share of its whole stroke, from 0 at its `bottom_end` to 1, and back.
    [[nodiscard]] Legs to_shares(const Legs& legs) const noexcept;
    [[nodiscard]] Legs from_shares(const Legs& shares) const noexcept;

    /// Whether every axis and every leg is within its working travel.
    [[nodiscard]] bool within_travel(const Pose& pose) const noexcept;

    struct Rod {
        Pose push;         ///< how far the top joint moves along the rod, for each axis of the pose
        double travel = 1; ///< how far the lower joint does, for a unit of the leg's position
    };
    [[nodiscard]] std::array<Rod, most_legs> rods_at(const Pose& pose) const noexcept;

private:
    struct CrankPlace {
        double cos = 1; ///< of its angle, times `scale`
        double sin = 0;
        double scale = 1;
        double leverage = 0; ///< m²: the rod's length times the arm's lever about it
    };
    [[nodiscard]] CrankPlace place_crank(std::size_t leg, const Vec3& to_top) const noexcept;

    GeometrySettings settings_;
    std::array<Legs, 3> tops_{};  ///< by x, y and z, so that legs are worked two at a time
    std::array<Legs, 3> bases_{}; ///< from the centre
    Legs sides_{};                ///< ±1: which of its two solutions a crank is assembled in
    bool plain_hexapod_;
    Legs neutral_{};
};

} // namespace driveloop
