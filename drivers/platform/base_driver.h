#pragma once

#include "drivers/platform/sequencer.h"

namespace driveloop {

struct PlatformStatus {
    PlatformMode mode = PlatformMode::parked;
    PlatformFault fault = PlatformFault::none;
    PlatformFault first_fault = PlatformFault::none; ///< of the run, cleared or not
    Pose sent{};
    BaseNews base;
    bool limited = false; ///< this and the next three are as PlatformSequencer describes them
    bool lowered = true;
    bool idle = true;
    bool attentive = false;
    bool ever_raised = false;
    bool left = false; ///< it has been told to leave, and has come to rest
    BaseCounts counts;
};

/// A base's protocol and the platform's states together: bytes in and bytes out, with no clock and no link.
/// Only the constructor and explain() allocate.
class BaseDriver {
public:
    /// Throws BadInput.
    BaseDriver(const BaseSettings& settings, const GeometrySettings& rig);

    /// Begins a step, `elapsed` s after the last.
    void wake(double elapsed) noexcept;
    void receive(std::span<const std::uint8_t> bytes) noexcept;
    /// Gives the step's packet, which may be empty.
    std::span<const std::uint8_t> step(const PlatformRequest& request) noexcept;
    /// Ends the step: whether the link took the packet, or would have.
    void note_link(bool works) noexcept;

    [[nodiscard]] BaseAbilities abilities() const noexcept { return abilities_; }
    [[nodiscard]] PlatformStatus& status() noexcept { return status_; }
    /// The state and its cause, in plain words. Any thread may call it.
    [[nodiscard]] std::string explain(const PlatformStatus& status) const;

private:
    std::unique_ptr<BaseProtocol> protocol_;
    BaseAbilities abilities_;
    PlatformSequencer sequencer_;
    double timeout_;
    double hitch_;      ///< s between two steps
    double keep_quiet_; ///< s until the first packet
    double silence_ = 0;
    bool ever_heard_ = false;
    PlatformStatus status_;
};

} // namespace driveloop
