#include "config/reader/link_reader.h"

#include "config/reader/endpoint_reader.h"
#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {

LinkSettings read_serial_link(const Section& section, int usual_baud) {
    const std::size_t problems = section.problem_count();
    LinkSettings link{.device = section.path("device"), .origin = section.origin("device")};
    if (link.device.empty() && section.problem_count() == problems) {
        section.refuse("device", "no serial port is named", "Give its path, from /dev/serial/by-id.");
    }
    link.baud = section.whole_or("baud", usual_baud, {.low = 300, .high = 12e6});
    return link;
}

LinkSettings read_udp_link(const Section& section) {
    const std::size_t problems = section.problem_count();
    const std::string to = section.text("to");
    LinkSettings link{.origin = section.origin(section.has("listen") ? "listen" : "to")};
    if (const auto endpoint = Endpoint::parse(to); endpoint && !endpoint->address.is_any()) {
        link.to = *endpoint;
    } else if (section.problem_count() == problems) {
        section.refuse("to", in_quotes(to) + " is not a device's IP address and port",
                       R"(Write it in numbers, as "192.168.1.30:16384".)");
    }
    const auto own_loopback = IpAddress::parse(link.to.address.is_v4() ? "127.0.0.1" : "::1");
    link.from = read_listen(section, 0).value_or(Endpoint{own_loopback.value_or(loopback)});
    if (section.problem_count() == problems &&
        (link.from.address.is_v4() != link.to.address.is_v4() ||
         (link.from.address.is_loopback() && !link.to.address.is_loopback()))) {
        section.refuse("to", fmt::format("{} cannot be reached from {}", to, to_string(link.from.address)),
                       "Set listen to this host's own address on that network.");
    }
    return link;
}

LinkSettings read_link(const Section& section) {
    return section.has("device") ? read_serial_link(section, LinkSettings{}.baud) : read_udp_link(section);
}

} // namespace driveloop
