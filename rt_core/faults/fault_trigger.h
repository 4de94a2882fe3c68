#pragma once

#include "rt_core/scenario/expression.h"

#include <cstdint>
#include <optional>

namespace driveloop {

/// When a fault begins and ends. Times are in ticks. Conditions have one variable, the time in s.
struct FaultTrigger {
    /// False for a fault that only its input sets off.
    bool automatic = false;
    std::uint64_t first_tick = 0;
    std::vector<Expression> conditions; ///< all must hold in one tick
    std::uint64_t wait = 0;             ///< from then until it begins
    std::optional<std::uint64_t> duration;
    std::optional<Expression> until;
};

struct FaultTriggerState {
    std::optional<std::uint64_t> due; ///< the tick at which its triggers begin it
    bool by_trigger = false;
    bool by_hand = false;
    bool was_held = false;
    std::uint64_t began = 0; ///< the tick

    [[nodiscard]] bool active() const noexcept { return by_trigger || by_hand; }
};

/// The triggers fire once in a run. The hand sets the fault off each time that it is `held` anew. `values`
/// are those of the tick before, so no condition holds in tick 0.
void update_trigger(FaultTriggerState& state, const FaultTrigger& trigger, std::uint64_t tick, bool held,
                    const ExpressionValues& values) noexcept;

} // namespace driveloop
