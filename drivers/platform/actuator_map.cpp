#include "drivers/platform/actuator_map.h"

#include <fmt/core.h>

#include <cmath>

namespace driveloop {

ActuatorMap::ActuatorMap(const BaseSettings& settings, const GeometrySettings& rig, std::size_t outputs)
    : geometry_(rig) {
    const ActuatorSettings& given = settings.actuators;
    if (leg_count() > outputs) {
        throw BadInput(settings.origin,
                       fmt::format("the rig has {} legs, and the controller drives {}", leg_count(), outputs),
                       "Describe the rig's own legs under [platform], or choose another protocol.");
    }
    if (!given.outputs.empty() && given.outputs.size() != leg_count()) {
        throw BadInput(settings.origin,
                       fmt::format("outputs lists {} for {} legs", given.outputs.size(), leg_count()),
                       "Give one output for each leg.");
    }
    for (std::size_t i = 0; i < leg_count(); ++i) {
        legs_[i] = {given.outputs.empty() ? i : given.outputs[i], given.bottom_count, given.top_count};
    }
    for (const std::size_t leg : given.reversed) {
        if (leg >= leg_count()) {
            throw BadInput(settings.origin, fmt::format("there is no leg {} to reverse", leg + 1),
                           fmt::format("The legs are 1 to {}.", leg_count()));
        }
        std::swap(legs_[leg].bottom, legs_[leg].top);
    }
}

std::array<std::uint16_t, most_legs> ActuatorMap::counts_at(const Pose& pose) const noexcept {
    const Legs shares = geometry_.to_shares(geometry_.legs_at(pose));
    std::array<std::uint16_t, most_legs> counts{};
    for (std::size_t i = 0; i < leg_count(); ++i) {
        counts[i] =
            static_cast<std::uint16_t>(std::lround(blend(legs_[i].bottom, legs_[i].top, clamp01(shares[i]))));
    }
    return counts;
}

std::optional<Pose> ActuatorMap::pose_of(const Legs& counts, const Pose& guess) const noexcept {
    Legs shares{};
    for (std::size_t i = 0; i < leg_count(); ++i) {
        shares[i] = (counts[i] - legs_[i].bottom) / (legs_[i].top - legs_[i].bottom);
    }
    return geometry_.pose_of(geometry_.from_shares(shares), guess);
}

} // namespace driveloop
