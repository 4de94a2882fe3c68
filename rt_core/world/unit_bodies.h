#pragma once

#include "rt_core/collision/scene.h"
#include "rt_core/world/vehicle.h"

namespace driveloop {

/// A vehicle's units as bodies of the scene. After Vehicle::solve(), the calls are in the order of the step.
class UnitBodies {
public:
    UnitBodies(const Vehicle& vehicle, VehicleState& state, std::size_t first_body) noexcept
        : vehicle_(vehicle), state_(state), first_(first_body) {}

    /// Writes their poses, and their speeds with and without the solved change.
    void place(SceneState& scene) const noexcept;
    /// An impact takes no time, in which a hitch's spring would pass on nothing. So if one is due, the
    /// hitches are made rigid and the step is solved again.
    void brace_for_impact(SceneState& scene, double step) const noexcept;
    /// Writes how those that are touched give way.
    void give_mobilities(const Scene& scene, SceneState& bodies) const noexcept;
    /// Adds their impulses to the solved step.
    void take_impulses(const SceneState& scene) const noexcept;

private:
    [[nodiscard]] std::size_t head_of(std::size_t unit) const noexcept;

    const Vehicle& vehicle_;
    VehicleState& state_;
    std::size_t first_;
};

} // namespace driveloop
