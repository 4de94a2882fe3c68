#include "config/reader/packet/packet_reader.h"

#include "config/reader/endpoint_reader.h"
#include "config/reader/packet/layout_reader.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double bits_per_serial_byte = 10;

void read_allow_list(const Section& device, PacketLinkSettings& link) {
    for (const std::string& text : device.texts("allow")) {
        const std::optional<IpAddress> address = IpAddress::parse(text);
        if (!address || address->is_any()) {
            device.refuse("allow", in_quotes(text) + " is not the IP address of a host",
                          R"(Write it in numbers and without a port, as "192.168.1.20".)");
        } else if (link.local.address.is_loopback() && !address->is_loopback()) {
            device.refuse(
                "allow", text + " cannot reach a link that listens on loopback",
                R"(Set listen to this host's own address on that network, as "192.168.1.10:5000".)");
        }
        link.allow.push_back(address.value_or(loopback));
    }
    if (link.allow.empty() && link.to && !link.to->address.is_loopback()) {
        link.allow.push_back(link.to->address);
    }
    if (link.allow.empty() && !link.local.address.is_loopback() && device.has("receive")) {
        device.refuse("listen",
                      fmt::format("any host that reaches {} could set inputs", to_string(link.local)),
                      R"(List the hosts that may send, as allow = ["192.168.1.20"].)");
    }
}

PacketLinkSettings read_link(const Section& device) {
    PacketLinkSettings link{.to = read_to(device)};
    const std::optional<Endpoint> listen = read_listen(device, 0);
    link.origin = device.origin(device.has("device") ? "device" : "listen");
    if (device.has("device")) {
        link.device = device.path("device");
        link.baud = device.whole_or("baud", link.baud, {300, 4e6});
        if (link.to || listen) {
            device.refuse("device", "it is on a serial port and also on UDP",
                          "Keep device, or to and listen.");
        }
        return link;
    }
    if (!link.to && (!listen || !device.has("receive"))) {
        device.refuse("to", "its packets have no way to go",
                      R"(Add device = "/dev/ttyACM0" for a serial port; for UDP, to = 5000 to send, or )"
                      "listen = 5001 to receive.");
    }
    link.local = listen ? *listen : link.to ? endpoint_to_reach(*link.to) : link.local;
    const IpAddress& local = link.local.address;
    if (link.to && (link.to == listen || (local.is_loopback() && !link.to->address.is_loopback()) ||
                    local.is_v4() != link.to->address.is_v4())) {
        device.refuse("to", fmt::format("{} cannot send to {}", to_string(link.local), to_string(*link.to)),
                      "Set listen to this host's own address on that network, and a port of its own.");
    }
    read_allow_list(device, link);
    return link;
}

void read_sending(const Section& send, PacketSettings& settings) {
    const PacketLayout& layout = settings.sent.emplace(read_packet_layout(send, PacketDirection::sent));
    settings.rate = send.value_or("rate", settings.rate, Quantity::frequency, {0.1, 1000});
    const double most = settings.link.baud / (bits_per_serial_byte * static_cast<double>(layout.size()));
    if (!settings.link.device.empty() && settings.rate > most) {
        send.refuse("rate",
                    fmt::format("{} baud cannot carry {} bytes at {:g} Hz", settings.link.baud, layout.size(),
                                settings.rate),
                    fmt::format("Raise baud, or lower the rate to {:g} Hz.", std::floor(10 * most) / 10));
    }
    for (const PacketField& field : layout.fields) {
        if (field.role == FieldRole::signal && field.signals.front().starts_with("motion.")) {
            send.section("fields").refuse(
                field.name, "a platform on this link would be neither raised nor parked",
                R"(Lay its packet out under [platform.base], with protocol = "packet".)");
        }
    }
}

void read_receiving(const Section& receive, PacketSettings& settings) {
    const PacketLayout& layout =
        settings.received.emplace(read_packet_layout(receive, PacketDirection::received));
    settings.timeout = receive.value_or("timeout", settings.timeout, Quantity::time, {0.01, 60});
    const bool drives = layout.carries("driver.throttle") || layout.carries("driver.brake") ||
                        layout.carries("driver.steering");
    settings.cockpit = receive.flag_or("cockpit", drives);
    if (drives && !settings.cockpit) {
        receive.refuse("cockpit", "the silence of a throttle, brake or wheel must be a fault",
                       "Remove the key.");
    }
    if (layout.carries("safety.trip")) {
        receive.refuse("fields", "safety.trip is set by the loop alone", "Choose another input.");
    }
    if (!settings.link.device.empty() && !layout.fields.empty() && !layout.can_be_framed()) {
        receive.refuse(
            "fields", "nothing shows where a packet begins on the serial port",
            R"(Begin it with a constant, as fields.start = { bytes = "AA 55" }, and end it with a )"
            "checksum.");
    }
}

} // namespace

std::vector<PacketSettings> read_packet_devices(const Section& devices) {
    std::vector<PacketSettings> all;
    for (const std::string& name : devices.keys()) {
        const Section device = devices.section(name);
        PacketSettings settings{.name = name, .link = read_link(device)};
        if (device.has("send")) {
            read_sending(device.section("send"), settings);
        }
        if (device.has("receive")) {
            read_receiving(device.section("receive"), settings);
        }
        if (!settings.sent && !settings.received) {
            devices.refuse(name, in_quotes(name) + " neither sends nor receives",
                           "Add a table send or receive under it, with the packet's fields.");
        }
        const auto shares_port = [&](const PacketSettings& other) {
            return other.link.device == settings.link.device;
        };
        if (!settings.link.device.empty() && std::ranges::any_of(all, shares_port)) {
            device.refuse("device", "another device is on this serial port",
                          "Put send and receive under one name.");
        }
        all.push_back(std::move(settings));
    }
    return all;
}

std::string summarise(const PacketSettings& settings) {
    const PacketLinkSettings& link = settings.link;
    std::string text =
        fmt::format("packets of {} on {}", settings.name,
                    link.device.empty() ? "UDP" : fmt::format("{} at {} baud", link.device, link.baud));
    if (settings.sent) {
        text += fmt::format(", sending {} bytes at {:g} Hz{}", settings.sent->size(), settings.rate,
                            link.to ? " to " + to_string(*link.to) : "");
    }
    if (settings.received) {
        text += fmt::format(", receiving {} bytes{}{}", settings.received->size(),
                            link.device.empty() ? " on " + to_string(link.local) : "",
                            settings.cockpit ? " from a cockpit" : "");
    }
    return text;
}

} // namespace driveloop
