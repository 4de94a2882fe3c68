#pragma once

#include <cstdint>

namespace driveloop {

inline constexpr double ns_per_s = 1e9;

constexpr double to_seconds(std::int64_t ns) noexcept {
    return static_cast<double>(ns) / ns_per_s;
}

/// The host's time, in ns. Tests put a scripted one in its place.
class HostClock {
public:
    HostClock() = default;
    HostClock(const HostClock&) = delete;
    HostClock& operator=(const HostClock&) = delete;
    HostClock(HostClock&&) = delete;
    HostClock& operator=(HostClock&&) = delete;
    virtual ~HostClock() = default;

    /// The monotonic clock.
    [[nodiscard]] virtual std::int64_t now() noexcept;
    /// Processor time used by the calling thread. It stands still while the thread is preempted.
    [[nodiscard]] virtual std::int64_t thread_time() noexcept;
    /// Returns once now() has reached `time`.
    virtual void sleep_until(std::int64_t time) noexcept;
};

} // namespace driveloop
