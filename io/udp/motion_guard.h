#pragma once

#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <span>
#include <vector>

namespace driveloop {

/// Holds the signals that move hardware to their greatest rates on the wall clock, whatever the loop does.
/// They start at rest. Other signals pass unchanged.
class MotionGuard {
public:
    MotionGuard(const SignalTable& table, double step);

    /// Moves towards `signals`, or with `to_rest` towards zero. `now` is monotonic, in ns.
    void follow(std::span<const double> signals, bool to_rest, std::int64_t now);

    [[nodiscard]] std::span<const double> values() const noexcept { return values_; }
    [[nodiscard]] bool moves(SignalId id) const noexcept { return (*table_)[id].max_rate > 0; }

private:
    struct Axis {
        SignalId id;
        double position = 0;
    };

    const SignalTable* table_;
    double longest_interval_; ///< s
    std::vector<Axis> axes_;
    std::vector<double> values_;
    std::int64_t followed_ns_ = 0;
};

} // namespace driveloop
