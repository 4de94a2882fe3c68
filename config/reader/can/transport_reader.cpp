#include "config/reader/can/bus_parts.h"
#include "config/reader/endpoint_reader.h"
#include "io/can/slcan.h"
#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

void read_slcan(const Section& bus, double bit_rate, TransportSettings& settings) {
    if (!settings.device.empty() && (settings.listen || settings.to)) {
        settings.listen.reset(); // as when a file extends one that listens
        settings.to.reset();
    }
    if (settings.to) {
        settings.listen.reset();
    } else if (settings.device.empty()) {
        settings.listen = settings.listen.value_or(Endpoint{loopback, default_slcan_port});
    }
    if (settings.listen && !settings.listen->address.is_loopback() && settings.allow.empty()) {
        bus.refuse("listen",
                   fmt::format("any host that reaches {} could send frames", to_string(*settings.listen)),
                   R"(List the hosts that may connect, as allow = ["192.168.1.20"].)");
    }
    if (!settings.listen && !slcan_bit_rate_command(bit_rate)) {
        bus.refuse("bit_rate", fmt::format("SLCAN has no command for {:g} bit/s", bit_rate),
                   "Give 10000, 20000, 50000, 100000, 125000, 250000, 500000, 750000 or 1000000.");
    }
}

void read_cannelloni(const Section& bus, TransportSettings& settings) {
    settings.listen = settings.listen.value_or(Endpoint{loopback, default_cannelloni_port});
    if (!settings.to || settings.to == settings.listen) {
        bus.refuse("to", "cannelloni needs the address of its other end",
                   R"(Add to = "192.168.1.30:20000".)");
    } else if (settings.listen->address.is_loopback() && !settings.to->address.is_loopback()) {
        bus.refuse("to", to_string(*settings.to) + " cannot be reached from loopback",
                   R"(Set listen to this host's own address on that network, as "192.168.1.10:20000".)");
    }
}

} // namespace

// The keys of every transport are read, so that --set can change a bus's transport without removing any.
TransportSettings read_transport(const Section& bus, double bit_rate) {
    TransportSettings settings{.origin = bus.origin("transport")};
    const std::size_t problems = bus.problem_count();
    settings.kind = static_cast<TransportKind>(
        bus.choice("transport", {"socketcan", "slcan", "cannelloni", "log", "none"}));
    const bool known = bus.problem_count() == problems;
    const bool socketcan = known && settings.kind == TransportKind::socketcan;
    settings.interface = socketcan ? bus.text("interface") : bus.text_or("interface", "");
    settings.device = bus.has("device") ? bus.path("device") : "";
    settings.baud = bus.whole_or("baud", settings.baud, positive);
    settings.listen = read_listen(bus, settings.kind == TransportKind::cannelloni ? default_cannelloni_port
                                                                                  : default_slcan_port);
    settings.to = read_to(bus);
    settings.log = settings.kind == TransportKind::log || bus.has("log") ? bus.path("log") : "";
    settings.wait = bus.value_or("wait", settings.wait, Quantity::time, {0, 86'400});
    settings.patience = bus.value_or("patience", settings.patience, Quantity::time, {0.001, 86'400});
    for (const std::string& text : bus.texts("allow")) {
        const auto address = IpAddress::parse(text);
        if (!address || address->is_any()) {
            bus.refuse("allow", in_quotes(text) + " is not the IP address of a host",
                       R"(Write it as "192.168.1.20".)");
        }
        settings.allow.push_back(address.value_or(loopback));
    }
    if (settings.kind == TransportKind::slcan) {
        read_slcan(bus, bit_rate, settings);
    } else if (settings.kind == TransportKind::cannelloni) {
        read_cannelloni(bus, settings);
    }
    return settings;
}

} // namespace driveloop
