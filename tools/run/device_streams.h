#pragma once

#include "rt_core/signals/port.h"
#include "tools/run/port_report.h"

#include <memory>

namespace driveloop {

struct Model;
struct RigSettings;
class PacketPort;
class TelemetryPort;

/// Throws BadInput for what a run would find only as it opens the streams.
void check_device_streams(const RigSettings& rig, const Model& model);

/// The ports of a rig's [packet] and [telemetry].
class DeviceStreams {
public:
    /// Throws BadInput.
    DeviceStreams(const RigSettings& rig, const Model& model);
    DeviceStreams(const DeviceStreams&) = delete;
    DeviceStreams& operator=(const DeviceStreams&) = delete;
    ~DeviceStreams();

    [[nodiscard]] std::vector<Port*> ports() const;
    /// Whether a packet carries `safety.arm`.
    [[nodiscard]] bool can_arm() const noexcept;
    /// For a run with no other way to arm: throws BadInput if a cockpit here would wait for ever.
    void require_arming() const;
    /// Says where each device that is listened to should send.
    void announce() const;
    std::vector<PortReport> close();

private:
    std::vector<std::unique_ptr<PacketPort>> packets_;
    std::vector<std::unique_ptr<TelemetryPort>> telemetry_;
};

} // namespace driveloop
