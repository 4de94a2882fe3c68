#include "tools/run/bus_report.h"

#include "io/text/strings.h"
#include "rt_core/world/model.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

std::string describe(const BusSilence& silence, const std::string& bus) {
    const ReceivedMessage& message = *silence.message;
    return fmt::format("the ECU was silent at {:.3f} s: {} on {} {}, so what it commands was released",
                       silence.time, message.message.name, bus,
                       silence.ever_heard ? fmt::format("was not accepted for {:g} ms", 1e3 * message.timeout)
                                          : "never came");
}

} // namespace

BusPlant bus_plant_of(const Model& model) {
    BusPlant plant{.table = &model.table, .step = model.step};
    for (const WheelCalibration& wheel : model.vehicle.calibration().wheels) {
        plant.wheel_radii.push_back(wheel.radius);
    }
    return plant;
}

void check_buses(const std::vector<BusRig>& buses, const Model& model) {
    for (const BusRig& rig : buses) {
        const RestBus trial(rig.bus, bus_plant_of(model));
    }
}

PortReport report_of(const CanPort::Bus& bus) {
    const std::string& name = bus.rig.bus.name;
    const BusCounts counts = bus.nodes.counts();
    PortReport report{.name = "can." + name,
                      .place = bus.place(),
                      .counts = {{"sent", counts.sent},
                                 {"received", counts.received},
                                 {"lost", counts.lost},
                                 {"missing", counts.missing},
                                 {"bad_checksum", counts.bad_checksum},
                                 {"stalled_counter", counts.stalled_counter},
                                 {"too_short", counts.too_short},
                                 {"saturated", counts.saturated},
                                 {"faulted", counts.faulted},
                                 {"command_timeouts", counts.command_timeouts},
                                 {"failed_transfers", counts.failed_transfers},
                                 {"lost_addresses", counts.lost_addresses},
                                 {"errors", bus.link ? bus.link->transport().errors : 0}}};
    for (const auto& [key, count] : report.counts) {
        if (count > 0 || key == "sent" || key == "received" || key == "lost") {
            report.summary += fmt::format("{} {}, ", count, replaced(key, "_", " "));
        }
    }
    report.summary += fmt::format("load up to {:.0f} %", 100 * bus.nodes.peak_load());

    // A silence that the test itself brought about is a result, and not a broken bench.
    if (const auto& silence = bus.nodes.silence(); silence && bus.link && !silence->injected) {
        report.trouble = describe(*silence, name);
    } else if (silence) {
        report.notices.push_back(describe(*silence, name));
    }
    if (report.trouble.empty() && counts.lost > 0) {
        const bool left = bus.link && !bus.link->transport().connected();
        report.trouble = fmt::format("{} frames were lost on {}{}", counts.lost, name,
                                     left ? ", whose other end has gone" : "");
    }
    if (const auto signals = bus.nodes.saturated_signals(); !signals.empty()) {
        report.notices.push_back(
            fmt::format("{} on {} went out of range, and stayed at the limit", joined(signals), name));
    }
    if (bus.nodes.peak_load() > 1) {
        report.notices.push_back(fmt::format("{} carried more than a real bus of {:g} kbit/s could", name,
                                             bus.rig.bus.bit_rate / 1e3));
    }
    return report;
}

} // namespace driveloop
