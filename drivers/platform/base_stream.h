#pragma once

#include "drivers/link/device_link.h"
#include "drivers/platform/base_driver.h"
#include "rt_core/loop/mailbox.h"

#include <atomic>
#include <mutex>
#include <thread>

namespace driveloop {

/// Whatever says where the platform should go. It is called on the stream's thread, and must not block.
class PlatformPilot {
public:
    PlatformPilot() = default;
    PlatformPilot(const PlatformPilot&) = delete;
    PlatformPilot& operator=(const PlatformPilot&) = delete;
    PlatformPilot(PlatformPilot&&) = delete;
    PlatformPilot& operator=(PlatformPilot&&) = delete;
    virtual ~PlatformPilot() = default;

    /// Before each packet, and after it. `now` is the monotonic clock, in ns.
    virtual PlatformRequest ask(std::int64_t now) noexcept = 0;
    virtual void tell(const PlatformStatus& status, std::int64_t now) noexcept = 0;
};

/// Streams to a base from a thread of its own, whatever becomes of the pilot's, until the base has parked.
class BaseStream {
public:
    /// Returns once the base can be engaged or has a fault to show, or on `stop`, which also parks it at any
    /// later time. Throws BadInput. The pilot and `stop` must outlive the stream.
    BaseStream(const BaseSettings& settings, const GeometrySettings& rig, PlatformPilot& pilot,
               int loop_priority, const std::atomic<bool>& stop);

    /// Parks the base, waits for that, and ends the stream. Destruction does the same.
    void close();

    [[nodiscard]] BaseAbilities abilities() const noexcept { return driver_.abilities(); }
    /// For any thread but the tick's.
    [[nodiscard]] PlatformStatus status();
    [[nodiscard]] std::string explain(const PlatformStatus& status) const { return driver_.explain(status); }

private:
    void await_base(const BaseSettings& settings);
    void serve(const std::stop_token& closing, int loop_priority);
    void exchange(std::int64_t now, double elapsed, bool leaving);

    BaseDriver driver_;
    DeviceLink link_;
    PlatformPilot* pilot_;
    const std::atomic<bool>* stop_;
    std::int64_t period_ns_;
    int copies_;
    Mailbox<PlatformStatus> statuses_;
    std::mutex readers_; ///< the stream's thread never takes it
    std::jthread thread_;
};

} // namespace driveloop
