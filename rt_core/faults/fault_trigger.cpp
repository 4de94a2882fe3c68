#include "rt_core/faults/fault_trigger.h"

#include <algorithm>

namespace driveloop {

void update_trigger(FaultTriggerState& state, const FaultTrigger& trigger, std::uint64_t tick, bool held,
                    const ExpressionValues& values) noexcept {
    const auto holds = [&](const Expression& condition) { return tick > 0 && condition.holds(values); };
    const auto is_over = [&] {
        return (trigger.duration && tick - state.began >= *trigger.duration) ||
               (trigger.until && holds(*trigger.until));
    };
    if (state.active() && is_over()) {
        state.by_trigger = state.by_hand = false;
    }
    const bool was_active = state.active();
    if (trigger.automatic && !state.due && tick >= trigger.first_tick &&
        std::ranges::all_of(trigger.conditions, holds)) {
        state.due = tick + trigger.wait;
    }
    state.by_trigger = state.by_trigger || state.due == tick;
    state.by_hand = held && (state.by_hand || !state.was_held);
    state.was_held = held;
    if (state.active() && !was_active) {
        state.began = tick;
    }
}

} // namespace driveloop
