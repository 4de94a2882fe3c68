#include "config/reader/view_reader.h"

#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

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

ViewSettings read_view(const Section& view) {
    ViewSettings settings{.drive = view.flag_or("drive", false), .origin = view.origin("listen")};
    settings.silence = view.value_or("silence", settings.silence, Quantity::time, {0.05, 600});
    const std::vector<std::string> hosts = view.texts("allow");
    for (const std::string& host : hosts) {
        if (const auto address = IpAddress::parse(host); address && !address->is_any()) {
            settings.allow.push_back(*address);
        } else {
            view.refuse("allow", in_quotes(host) + " is not the IP address of a host",
                        R"(Write it in numbers and without a port, as "192.168.1.21".)");
        }
    }
    if (!view.has("listen")) {
        if (settings.drive || !hosts.empty()) {
            view.refuse(settings.drive ? "drive" : "allow", "no view can join, as the rig listens for none",
                        R"(Add listen = "127.0.0.1:28720", or this host's address on the network.)");
        }
        return settings;
    }
    const std::string text = view.text("listen");
    settings.listen = parse_listener(text);
    if (!settings.listen) {
        view.refuse("listen", in_quotes(text) + " is not an IP address and port",
                    R"(Write it as "127.0.0.1:28720".)");
    } else if (hosts.empty() && !settings.listen->address.is_loopback()) {
        view.refuse("listen", fmt::format("any host that reaches {} could join", text),
                    R"(List the hosts that may, as allow = ["192.168.1.21"].)");
    }
    return settings;
}

std::string summarise(const ViewSettings& view) {
    return view.listen ? fmt::format("views join at {}, and {} drive\n", to_string(*view.listen),
                                     view.drive ? "may" : "cannot")
                       : "";
}

} // namespace driveloop
