#include "io/udp/motion_guard.h"

#include "rt_core/loop/host_clock.h"

#include <algorithm>
#include <cmath>

namespace driveloop {

MotionGuard::MotionGuard(const SignalTable& table, double step)
    : table_(&table), longest_interval_(std::max(0.005, 2 * step)), values_(table.size()) {
    for (SignalId id = 0; id < table.size(); ++id) {
        if (moves(id)) {
            axes_.push_back({id});
        }
    }
}

void MotionGuard::follow(std::span<const double> signals, bool to_rest, std::int64_t now) {
    // If this thread was itself held up, the hardware stood still meanwhile: that time earns no jump.
    const double interval = std::clamp(to_seconds(now - followed_ns_), 0.0, longest_interval_);
    followed_ns_ = now;
    std::ranges::copy(signals, values_.begin());
    for (Axis& axis : axes_) {
        const double target = to_rest || !std::isfinite(signals[axis.id]) ? 0 : signals[axis.id];
        const double reach = (*table_)[axis.id].max_rate * interval;
        axis.position = std::clamp(target, axis.position - reach, axis.position + reach);
        values_[axis.id] = axis.position;
    }
}

} // namespace driveloop
