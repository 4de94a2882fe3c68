#include "config/reader/udp_reader.h"

#include "config/reader/endpoint_reader.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

IpAddress read_address(const Section& section, std::string_view key, const std::string& text) {
    const auto address = IpAddress::parse(text);
    if (!address) {
        section.refuse(key, fmt::format("\"{}\" is not an IP address", text),
                       R"(Write it in numbers and without a port, as "192.168.1.20" or "::1".)");
    }
    return address.value_or(loopback);
}

std::vector<IpAddress> read_allow_list(const Section& udp, const IpAddress& local) {
    std::vector<IpAddress> allow;
    for (const std::string& text : udp.texts("allow")) {
        allow.push_back(read_address(udp, "allow", text));
        if (allow.back().is_any()) {
            udp.refuse("allow", fmt::format("\"{}\" is not the address of a host", text),
                       "List each host that may send.");
        } else if (local.is_loopback() && !allow.back().is_loopback()) {
            udp.refuse("allow", fmt::format("{} cannot reach a link that listens on loopback", text),
                       "Set listen to this host's own address on that network.");
        }
    }
    if (allow.empty() && !local.is_loopback()) {
        udp.refuse("listen", fmt::format("any host that reaches {} could drive the rig", to_string(local)),
                   R"(List the hosts that may send, as allow = ["192.168.1.20"].)");
    }
    return allow;
}

UdpDestination read_destination(const Section& send, const IpAddress& local) {
    const std::size_t problems = send.problem_count();
    const std::string to = send.text("to");
    const auto endpoint = Endpoint::parse(to);
    if (!endpoint || endpoint->address.is_any()) {
        if (send.problem_count() == problems) {
            send.refuse("to", fmt::format("\"{}\" is not a host's IP address and port", to),
                        R"(Write it as "192.168.1.30:28701" or "[::1]:28701".)");
        }
    } else if ((local.is_loopback() && !endpoint->address.is_loopback()) ||
               (local.is_v4() != endpoint->address.is_v4() && (local.is_v4() || !local.is_any()))) {
        send.refuse("to", fmt::format("{} cannot be reached from {}", to, to_string(local)),
                    "Set listen to this host's own address on that network.");
    }
    UdpDestination destination{.endpoint = endpoint.value_or(Endpoint{}),
                               .signals = send.texts("signals"),
                               .origin = send.origin("signals")};
    destination.rate = send.value_or("rate", destination.rate, Quantity::frequency, positive);
    if (destination.signals.empty()) {
        send.refuse("signals", "a destination needs signals to be sent",
                    R"(Add signals = ["motion.*"], say.)");
    }
    return destination;
}

} // namespace

UdpSettings read_udp(const Section& udp) {
    UdpSettings settings;
    settings.local = read_listen(udp, default_udp_port).value_or(Endpoint{loopback, default_udp_port});
    settings.origin = udp.origin("listen");
    settings.allow = read_allow_list(udp, settings.local.address);
    settings.cockpit = udp.flag_or("cockpit", settings.cockpit);
    settings.end_on_goodbye = udp.flag_or("end_on_goodbye", settings.end_on_goodbye);
    settings.silence = udp.value_or("timeout", settings.silence, Quantity::time, {.low = 0.01, .high = 60});
    settings.ticks_per_input =
        udp.whole_or("ticks_per_input", settings.ticks_per_input, {.low = 1, .high = 100'000});
    const Section send = udp.section("send");
    for (const std::string& name : send.keys()) {
        settings.destinations.push_back(read_destination(send.section(name), settings.local.address));
    }
    return settings;
}

std::string summarise(const UdpSettings& settings) {
    std::string text = "UDP on " + to_string(settings.local);
    text += settings.cockpit
                ? fmt::format(", with a cockpit that may be silent for {:g} ms", settings.silence * 1000)
                : ", without a cockpit";
    for (const UdpDestination& destination : settings.destinations) {
        text += fmt::format(", sending to {} at {:g} Hz", to_string(destination.endpoint), destination.rate);
    }
    return text;
}

} // namespace driveloop
