#include "config/reader/station_reader.h"

#include "config/reader/endpoint_reader.h"
#include "io/text/strings.h"

namespace driveloop {

StationSettings read_station(const Section& station) {
    StationSettings settings{.origin = station.origin("listen")};
    settings.local =
        read_listen(station, default_station_port).value_or(Endpoint{loopback, default_station_port});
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
