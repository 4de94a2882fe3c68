#include "config/reader/station_reader.h"

#include "io/text/strings.h"

namespace driveloop {

StationSettings read_station(const Section& station) {
    StationSettings settings{.origin = station.origin("port")};
    const std::string address = station.text_or("address", "127.0.0.1");
    if (const auto parsed = IpAddress::parse(address)) {
        settings.local.address = *parsed;
    } else {
        station.refuse("address", in_quotes(address) + " is not an IP address",
                       R"(Write it in numbers and without a port, as "192.168.1.20".)");
    }
    settings.local.port =
        static_cast<std::uint16_t>(station.whole_or("port", default_station_port, {0, 65535}));
    for (const std::string& host : station.texts("hosts")) {
        const std::string& name = settings.hosts.emplace_back(lower_case(host));
        if (name.empty() ||
            name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") != std::string::npos) {
            station.refuse("hosts", in_quotes(host) + " is not the name of a host",
                           R"(Write it without http:// or a port, as "simulator.school.example".)");
        }
    }
    const auto path = [&](const char* key) { return station.has(key) ? station.path(key) : ""; };
    settings.token_file = path("token_file");
    settings.records = path("records");
    settings.lessons = path("lessons");
    settings.vehicles = path("vehicles");
    return settings;
}

std::vector<SignalInfo> station_signals() {
    return {
        {frozen_signal, "1", "1 while the instructor's station has the drive frozen", true, 0, 1},
        {rewinds_signal, "1", "times that the station has wound the drive to another moment", true, 0, 2e9}};
}

} // namespace driveloop
