#include "config/reader/endpoint_reader.h"

#include "io/text/strings.h"

namespace driveloop {
namespace {

std::string with_host(const std::string& text) {
    return text.find(':') == std::string::npos ? "127.0.0.1:" + text : text;
}

/// Endpoint::parse() has no use for port 0.
std::optional<Endpoint> parse_listener(const std::string& text) {
    const bool any_port = text.ends_with(":0");
    std::optional<Endpoint> endpoint = Endpoint::parse(any_port ? text + "1" : text);
    if (endpoint && any_port) {
        endpoint->port = 0;
    }
    return endpoint;
}

} // namespace

std::optional<Endpoint> read_to(const Section& table) {
    const std::string text = table.text_or("to", "");
    if (!table.has("to")) {
        return std::nullopt;
    }
    const auto endpoint = Endpoint::parse(with_host(text));
    if (!endpoint || endpoint->address.is_any()) {
        table.refuse("to", in_quotes(text) + " is not a host's IP address and port",
                     R"(Write it as "192.168.1.30:20000", or as 20000 for this host.)");
    }
    return endpoint.value_or(Endpoint{loopback, 1});
}

std::optional<Endpoint> read_listen(const Section& table, std::uint16_t usual_port) {
    const std::string text = table.text_or("listen", "0");
    if (!table.has("listen")) {
        return std::nullopt;
    }
    if (const auto address = IpAddress::parse(text)) {
        return Endpoint{*address, usual_port};
    }
    const auto endpoint = parse_listener(with_host(text));
    if (!endpoint) {
        table.refuse("listen", in_quotes(text) + " is not an IP address, a port, or both",
                     R"(Write it in numbers, as "192.168.1.10:20000", or as 20000 for loopback.)");
    }
    return endpoint.value_or(Endpoint{loopback, usual_port});
}

Endpoint endpoint_to_reach(const Endpoint& to) {
    const bool v4 = to.address.is_v4();
    const char* const address =
        to.address.is_loopback() ? (v4 ? "127.0.0.1" : "::1") : (v4 ? "0.0.0.0" : "::");
    return {IpAddress::parse(address).value_or(loopback), 0};
}

} // namespace driveloop
