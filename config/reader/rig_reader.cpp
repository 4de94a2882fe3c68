#include "config/reader/rig_reader.h"

#include "config/reader/can/can_reader.h"
#include "config/reader/packet/packet_reader.h"
#include "config/reader/platform/base_reader.h"
#include "config/reader/station_reader.h"
#include "config/reader/telemetry_reader.h"
#include "config/reader/udp_reader.h"
#include "config/reader/view_reader.h"
#include "drivers/platform/platform_port.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

TimingLimits read_limits(const Section& timing) {
    const TimingLimits usual;
    return {.max_lateness = timing.value_or("max_lateness", usual.max_lateness, Quantity::time, positive),
            .max_missed = timing.value_or("max_missed", usual.max_missed, Quantity::number, fraction),
            .stall = timing.value_or("stall", usual.stall, Quantity::time, {.low = 0.005})};
}

RealTimeSettings read_real_time(const Section& timing) {
    RealTimeSettings settings;
    settings.priority = timing.whole_or("priority", settings.priority, {.low = 0, .high = 99});
    settings.lock_memory = timing.flag_or("lock_memory", settings.lock_memory);
    if (timing.has("cpu")) {
        settings.cpu = timing.whole("cpu", {.low = 0, .high = CPU_SETSIZE - 1});
    }
    return settings;
}

} // namespace

std::vector<SignalInfo> RigSettings::signals() const {
    std::vector<SignalInfo> all = base ? platform_signals() : std::vector<SignalInfo>();
    for (const BusRig& rig : buses) {
        std::ranges::move(rig.bus.signals(), std::back_inserter(all));
    }
    return all;
}

bool RigSettings::has_packet_cockpit() const noexcept {
    return std::ranges::any_of(packets, &PacketSettings::cockpit);
}

bool RigSettings::has_live_bus() const noexcept {
    return std::ranges::any_of(buses, [](const BusRig& rig) { return rig.transport.is_live(); });
}

bool RigSettings::can_step() const noexcept {
    return has_udp_cockpit() || std::ranges::any_of(buses, [](const BusRig& rig) {
               return rig.transport.is_live() && rig.bus.has_answers();
           });
}

RigSettings read_rig(const Section& rig) {
    const Section timing = rig.section("timing");
    RigSettings settings{.limits = read_limits(timing), .real_time = read_real_time(timing)};
    if (rig.has("udp")) {
        settings.udp = read_udp(rig.section("udp"));
        settings.udp->loop_priority = settings.real_time.priority;
    }
    if (rig.has("usb")) {
        settings.usb = read_usb(rig.section("usb"));
        settings.usb->settings.loop_priority = settings.real_time.priority;
    }
    if (rig.has("keyboard")) {
        settings.keyboard = rig.section("keyboard").origin("");
    }
    settings.view = read_view(rig.section("view"));
    if (const Section platform = rig.section("platform"); platform.has("base")) {
        settings.base = std::make_shared<const BaseSettings>(read_motion_base(platform.section("base")));
        const BaseKind kind = settings.base->kind;
        const bool is_mute = kind == BaseKind::thanos || (kind == BaseKind::packet && !settings.base->reply);
        if (const Section geometry = platform.section("geometry");
            is_mute && geometry.has("leg") && !geometry.has("settled")) {
            platform.refuse("base",
                            "this base cannot say where it is, and the rig does not say where it parks",
                            "Give platform.geometry.settled, such as settled.heave = \"-75 mm\", or 0 if it "
                            "parks at neutral.");
        }
    }
    read_station(rig.section("station")); // only checked: the station reads it for itself
    settings.buses = read_buses(rig.section("can"));
    settings.packets = read_packet_devices(rig.section("packet"));
    settings.telemetry = read_telemetry(rig.section("telemetry"));
    if (settings.usb && settings.has_udp_cockpit()) {
        rig.refuse("udp", "the rig has two cockpits, one on USB and one on UDP",
                   "Set cockpit = false under [udp], so that the link only sends, or remove one of the two.");
    }
    return settings;
}

std::string summarise(const RigSettings& rig) {
    std::string text = rig.udp ? summarise(*rig.udp) + '\n' : "";
    text += rig.usb ? summarise(*rig.usb) + '\n' : "";
    text += rig.keyboard ? "the terminal's keyboard\n" : "";
    text += summarise(rig.view);
    text += rig.base ? summarise(*rig.base) + '\n' : "";
    for (const BusRig& bus : rig.buses) {
        text += summarise(bus) + '\n';
    }
    for (const PacketSettings& device : rig.packets) {
        text += summarise(device) + '\n';
    }
    for (const TelemetrySettings& stream : rig.telemetry) {
        text += summarise(stream) + '\n';
    }
    return text +
           fmt::format("priority {} on {}; a run is invalid past {:g} ms of lateness or {:g} % of misses",
                       rig.real_time.priority,
                       rig.real_time.cpu ? fmt::format("CPU {}", *rig.real_time.cpu) : "any CPU",
                       1e3 * rig.limits.max_lateness, 100 * rig.limits.max_missed);
}

} // namespace driveloop
