#pragma once

#include "rt_core/collision/scene.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

/// The signals of each vehicle's contacts and impacts, and of the loose objects.
class SceneSignals {
public:
    SceneSignals() = default;
    /// `prefixes` begin the names of each vehicle's signals.
    SceneSignals(const Scene& scene, const std::vector<std::string>& prefixes, SignalTable& table);

    /// Writes only what can have changed in this step, unless it is the `start`.
    void publish(const Scene& scene, const SceneState& state, bool start,
                 std::span<double> signals) const noexcept;

private:
    struct OfVehicle {
        SignalId count; ///< followed by the two forces
        OutputGroup<3> contact;
        SignalId impacts;
        OutputGroup<6> impact;
    };

    void publish_object(const Body& body, const BodyState& state, std::size_t index,
                        std::span<double> signals) const noexcept;
    void add_contact(const Contact& contact, double step, std::span<double> signals) const noexcept;

    std::vector<OfVehicle> vehicles_;
    std::vector<std::size_t> vehicle_of_;  ///< for each body that is a unit
    std::vector<OutputGroup<14>> objects_; ///< for each body
    OutputGroup<2> bounds_;
};

} // namespace driveloop
