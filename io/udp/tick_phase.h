#pragma once

#include <cstdint>

namespace driveloop {

/// Learns when a paced loop's ticks begin, so that another thread can wake just after each one without the
/// loop having to call the system. Times are monotonic, in ns.
class TickPhase {
public:
    explicit TickPhase(double step);

    void observe(std::uint64_t tick, std::int64_t began);

    /// When next to look for a new tick.
    [[nodiscard]] std::int64_t next_look(std::int64_t now) const;

private:
    double period_;
    double origin_ = 0; ///< when tick 0 would have begun
    std::uint64_t tick_ = 0;
};

} // namespace driveloop
