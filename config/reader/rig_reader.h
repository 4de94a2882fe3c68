#pragma once

#include "config/reader/cockpit_reader.h"
#include "config/reader/section.h"
#include "drivers/can/bus_link.h"
#include "drivers/packet/packet_settings.h"
#include "drivers/telemetry/telemetry_settings.h"
#include "io/udp/udp_settings.h"
#include "io/view/view_settings.h"
#include "rt_core/loop/real_time_thread.h"
#include "rt_core/loop/timing.h"
#include "rt_core/signals/signal_table.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

struct BaseSettings;

/// The computer and what is plugged into it. A part is there if the rig has its table, even an empty one.
struct RigSettings {
    TimingLimits limits;
    RealTimeSettings real_time;
    std::optional<UdpSettings> udp;
    std::optional<UsbRig> usb;
    std::optional<Origin> keyboard; ///< where it was asked for
    std::vector<BusRig> buses;
    ViewSettings view;
    std::vector<PacketSettings> packets;
    std::vector<TelemetrySettings> telemetry;
    std::shared_ptr<const BaseSettings> base; ///< the motion base that is driven, if any
    std::vector<std::string> notices;         ///< about settings that have no effect with this rig

    [[nodiscard]] bool has_udp_cockpit() const noexcept { return udp && udp->cockpit; }
    [[nodiscard]] bool has_packet_cockpit() const noexcept;
    [[nodiscard]] bool has_streams() const noexcept { return !packets.empty() || !telemetry.empty(); }
    [[nodiscard]] bool has_cockpit() const noexcept {
        return has_udp_cockpit() || has_packet_cockpit() || usb || keyboard;
    }
    /// Whether anything outside the program takes part, and so needs the run paced.
    [[nodiscard]] bool is_live() const noexcept {
        return udp || usb || keyboard || base || has_streams() || has_live_bus();
    }
    [[nodiscard]] bool has_live_bus() const noexcept;
    /// Whether anything can set the pace of the lockstep clock.
    [[nodiscard]] bool can_step() const noexcept;
    /// The inputs that its ports add to the model.
    [[nodiscard]] std::vector<SignalInfo> signals() const;
};

/// Reads all of a rig but [platform], which is part of the world since it shapes the signals.
RigSettings read_rig(const Section& rig);

/// A few lines for `check`, with no newline at the end.
std::string summarise(const RigSettings& rig);

} // namespace driveloop
