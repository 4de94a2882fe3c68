#include "tools/run/device_streams.h"

#include "config/reader/rig_reader.h"
#include "drivers/packet/packet_port.h"
#include "drivers/telemetry/telemetry_port.h"
#include "io/text/strings.h"
#include "rt_core/world/model.h"

#include <fmt/core.h>

#include <iostream>

namespace driveloop {
namespace {

TelemetryVehicle facts_of(const Vehicle& vehicle) {
    const EngineCurves& engine = vehicle.driveline().engine().settings().curves;
    TelemetryVehicle facts{.idle_speed = engine.idle_speed,
                           .top_speed = engine.no_load_speed,
                           .full_load = engine.full_load,
                           .gears = static_cast<int>(vehicle.driveline().gearbox().ratios.size())};
    const std::vector<Axle>& axles = vehicle.chassis().unit().axles();
    for (std::size_t wheel = 0; wheel < 2 * axles.size(); ++wheel) {
        const WheelCalibration& rolling = vehicle.calibration().wheels.at(wheel);
        const AxleSettings& axle = axles[wheel / 2].settings();
        facts.wheels.push_back(
            {rolling.radius, axle.bump_travel, axle.rebound_travel, rolling.drive_weight != 0});
    }
    return facts;
}

/// The first count, and any other that is not zero.
std::string in_words(const PortReport& report) {
    std::vector<std::string> words;
    for (const auto& [key, count] : report.counts) {
        if (count > 0 || words.empty()) {
            words.push_back(fmt::format("{} {}", count, replaced(key, "_", " ")));
        }
    }
    return joined(words);
}

PortReport close_port(PacketPort& port) {
    const PacketCounts counts = port.close();
    PortReport report{.name = "packet." + port.settings().name,
                      .place = port.place(),
                      .counts = {{"sent", counts.sent},
                                 {"not_sent", counts.not_sent},
                                 {"saturated", counts.saturated},
                                 {"accepted", counts.accepted},
                                 {"malformed", counts.malformed},
                                 {"bad_checksum", counts.bad_checksum},
                                 {"out_of_range", counts.out_of_range},
                                 {"stale", counts.stale},
                                 {"foreign", counts.foreign},
                                 {"skipped_bytes", counts.skipped_bytes},
                                 {"silences", counts.silences},
                                 {"unplugged", counts.unplugged}}};
    report.summary = in_words(report);
    if (const auto& layout = port.settings().received; layout && counts.accepted == 0) {
        report.notices.push_back(fmt::format("no packet of {} was accepted; its layout is {} bytes long",
                                             port.settings().name, layout->size()));
    }
    return report;
}

PortReport close_port(TelemetryPort& port) {
    const TelemetryCounts counts = port.close();
    PortReport report{
        .name = "telemetry." + port.settings().name,
        .place = to_string(port.settings().to),
        .counts = {{"sent", counts.sent}, {"lost", counts.lost}, {"send_errors", counts.send_errors}}};
    report.summary = in_words(report);
    if (port.settings().test_axis != TestAxis::none) {
        report.notices.push_back(report.name + " sent its test_axis, and not the vehicle's motion");
    }
    return report;
}

} // namespace

void check_device_streams(const RigSettings& rig, const Model& model) {
    for (const PacketSettings& device : rig.packets) {
        check_packet_signals(device, model.table);
    }
    for (const TelemetrySettings& stream : rig.telemetry) {
        check_telemetry(stream, model.table, facts_of(model.vehicle), model.step);
    }
}

DeviceStreams::DeviceStreams(const RigSettings& rig, const Model& model) {
    check_device_streams(rig, model);
    const int priority = rig.real_time.priority;
    for (const PacketSettings& device : rig.packets) {
        packets_.push_back(std::make_unique<PacketPort>(device, model.table, model.step, priority));
    }
    for (const TelemetrySettings& stream : rig.telemetry) {
        telemetry_.push_back(std::make_unique<TelemetryPort>(stream, model.table, facts_of(model.vehicle),
                                                             model.step, priority));
    }
}

DeviceStreams::~DeviceStreams() = default;

std::vector<Port*> DeviceStreams::ports() const {
    std::vector<Port*> all;
    const auto pointer = [](const auto& port) -> Port* { return port.get(); };
    std::ranges::transform(packets_, std::back_inserter(all), pointer);
    std::ranges::transform(telemetry_, std::back_inserter(all), pointer);
    return all;
}

bool DeviceStreams::can_arm() const noexcept {
    return std::ranges::any_of(packets_, [](const auto& port) {
        const std::optional<PacketLayout>& layout = port->settings().received;
        return layout && layout->carries("safety.arm");
    });
}

void DeviceStreams::require_arming() const {
    for (const auto& port : packets_) {
        if (port->settings().cockpit && !can_arm()) {
            throw BadInput(
                port->settings().link.origin, "no packet carries safety.arm, and there is no terminal",
                "Run it on a terminal, where Enter arms, or give the cockpit a field for that signal.");
        }
    }
}

void DeviceStreams::announce() const {
    for (const auto& port : packets_) {
        if (port->settings().received) {
            std::cerr << fmt::format("Packets of {}: {}\n", port->settings().name, port->place());
        }
    }
}

std::vector<PortReport> DeviceStreams::close() {
    std::vector<PortReport> reports;
    const auto close_one = [](const auto& port) { return close_port(*port); };
    std::ranges::transform(packets_, std::back_inserter(reports), close_one);
    std::ranges::transform(telemetry_, std::back_inserter(reports), close_one);
    return reports;
}

} // namespace driveloop
