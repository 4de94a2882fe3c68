#pragma once

#include "rt_core/multibody/energy_flows.h"
#include "rt_core/signals/output_group.h"
#include "rt_core/track/track.h"

namespace driveloop {

/// The signals that a track has in common with a wheel.
using WheelOutputs = OutputGroup<12>;

struct RunningGearState {
    std::vector<Track> tracks; ///< left and right
    /// Of each pair of wheels from the front. Those of the sprockets and idlers stay at zero.
    std::vector<AxleState> travel;

    /// Stops the road wheels, and says whether the belts cling to the ground, as they do while a vehicle is
    /// settled. `let_go` drops their shear.
    void cling(bool clinging, bool let_go) noexcept;
};

/// A unit's two tracks with their suspension.
///
/// To the driveline, brakes and controllers they are one axle, whose spins are the sprockets'. The unit's own
/// mass includes the belts and the road wheels, at zero travel.
class RunningGear {
public:
    /// `origin` is the body frame's in the vehicle frame. `loads` are the N that each road wheel bears at
    /// zero travel. `first_wheel` is the left sprocket's number among the vehicle's wheels.
    RunningGear(const TrackSettings& settings, const Vec3& origin, const std::vector<Vec2>& loads,
                std::size_t first_wheel, SignalTable& table);

    [[nodiscard]] RunningGearState initial_state() const;
    /// `gravity` is in m/s² in the world frame. `soil` is null for a ground that has none.
    void add_forces(RunningGearState& state, const UnitState& unit, const Vec3& gravity, const Ground& ground,
                    const SoilField* soil, TimeStep step, const UnitEquations& equations) const noexcept;
    void advance(RunningGearState& state, const UnitChanges& changes, TimeStep step) const noexcept;

    void add_work(const RunningGearState& state, double step, EnergyFlows& energy) const noexcept;
    /// J in the springs and the belts' tension, and in the road wheels' height and motion against the hull.
    [[nodiscard]] double stored_energy(const RunningGearState& state) const noexcept;
    void publish(const RunningGearState& state, const UnitState& unit, std::span<const WheelOutputs> wheels,
                 std::span<double> signals) const noexcept;

    [[nodiscard]] const TrackSettings& settings() const noexcept { return settings_; }

private:
    void suspend_wheels(RunningGearState& state, const UnitState& unit, const Vec3& gravity,
                        TimeStep step) const noexcept;

    TrackSettings settings_;
    std::vector<Axle> road_wheels_;
    std::vector<Vec3> centres_;    ///< between each pair of hubs at zero travel, body frame
    std::vector<double> tautness_; ///< N/m with which the belt pulls each wheel into line with the next
    std::array<OutputGroup<1>, 2> belt_outputs_;
    std::array<std::vector<OutputGroup<3>>, 2> wheel_outputs_;
    std::array<OutputGroup<2>, 2> end_outputs_;
};

} // namespace driveloop
