#include "config/reader/view_reader.h"

#include "config/reader/endpoint_reader.h"
#include "io/text/strings.h"

#include <fmt/core.h>

namespace driveloop {

ViewSettings read_view(const Section& view) {
    ViewSettings settings{.drive = view.flag_or("drive", false), .origin = view.origin("listen")};
    settings.silence = view.value_or("timeout", settings.silence, Quantity::time, {0.05, 600});
    const std::vector<std::string> hosts = view.texts("allow");
    for (const std::string& host : hosts) {
        if (const auto address = IpAddress::parse(host); address && !address->is_any()) {
            settings.allow.push_back(*address);
        } else {
            view.refuse("allow", in_quotes(host) + " is not the IP address of a host",
                        R"(Write it in numbers and without a port, as "192.168.1.21".)");
        }
    }
    constexpr std::uint16_t usual_port = 28720;
    settings.listen = read_listen(view, usual_port);
    if (!settings.listen) {
        if (settings.drive || !hosts.empty()) {
            view.refuse(settings.drive ? "drive" : "allow", "no view can join, as the rig listens for none",
                        R"(Add listen = "127.0.0.1:28720", or this host's address on the network.)");
        }
        return settings;
    }
    if (hosts.empty() && !settings.listen->address.is_loopback()) {
        view.refuse("listen", fmt::format("any host that reaches {} could join", to_string(*settings.listen)),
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
