#pragma once

#include "rt_core/collision/bodies.h"

namespace driveloop {

/// Sets the speeds that gravity alone would give it by the end of the step.
inline void fall(BodyState& state, double step) noexcept {
    state.next = state.speeds;
    state.next[2] -= step * standard_gravity;
}

[[nodiscard]] Mat6 loose_mobility(const Body& body, const BodyState& state) noexcept;

/// Takes it through the step at its solved speeds, and lets it fall asleep.
void move_loose(const Body& body, BodyState& state, double step) noexcept;

} // namespace driveloop
