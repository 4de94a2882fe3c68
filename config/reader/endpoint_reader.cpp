#include "config/reader/endpoint_reader.h"

#include "io/text/strings.h"

namespace driveloop {

std::optional<Endpoint> read_endpoint(const Section& table, std::string_view key) {
    if (!table.has(key)) {
        return std::nullopt;
    }
    const std::string text = table.text(key);
    if (key == "listen" && text == "0") {
        return Endpoint{loopback, 0};
    }
    const auto endpoint = Endpoint::parse(text.find(':') == std::string::npos ? "127.0.0.1:" + text : text);
    if (!endpoint || (key == "to" && endpoint->address.is_any())) {
        table.refuse(key, in_quotes(text) + " is not a host's IP address and port",
                     R"(Write it as "192.168.1.30:20000", or as 20000 for this host.)");
    }
    return endpoint.value_or(Endpoint{loopback, 1});
}

Endpoint endpoint_to_reach(const Endpoint& to) {
    const bool v4 = to.address.is_v4();
    const char* const address =
        to.address.is_loopback() ? (v4 ? "127.0.0.1" : "::1") : (v4 ? "0.0.0.0" : "::");
    return {IpAddress::parse(address).value_or(loopback), 0};
}

} // namespace driveloop
