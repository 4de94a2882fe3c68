#pragma once

#include "rt_core/loop/host_clock.h"

#include <algorithm>
#include <cmath>

namespace driveloop {

/// The loop's clock. A host takes some tens of µs to wake a thread, and never the same time twice, so this
/// one wakes early and watches the clock for the rest. That costs a tenth of a processor at most.
class PunctualClock final : public HostClock {
public:
    /// `period` is the loop's, in s.
    explicit PunctualClock(double period) noexcept
        : lead_(std::llround(std::min(longest_lead, period / 10) * ns_per_s)) {}

    void sleep_until(std::int64_t time) noexcept override {
        if (now() < time - lead_) {
            HostClock::sleep_until(time - lead_);
        }
        while (now() < time) {
        }
    }

private:
    static constexpr double longest_lead = 100e-6; // s

    std::int64_t lead_; ///< ns
};

} // namespace driveloop
