#include "tools/station/run_station.h"

#include "config/reader/setup_reader.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/station/station.h"
#include "tools/station/station_routes.h"
#include "tools/station/web_server.h"
#include "tools/view_host/view_host.h"

#include <iostream>
#include <utility>

namespace driveloop {

ExitStatus run_station(RunRequest request, const std::string& records, bool json) {
    const Document document = load_setup(request.setup);
    const SetupSettings setup = read_setup(document);
    StationSettings settings = read_station(document.root().section("rig").section("station"));
    settings.records = records.empty() ? settings.records : records;
    // With this the rig has a [station], whatever its file says, and so has the station's signals.
    request.setup.overrides.push_back("rig.station.listen='" + to_string(settings.local) + "'");
    check_installed_pages();
    const StationGate gate(settings);

    StopSignals signals;
    signals.forbid_suspending();
    request.views = open_views(std::exchange(request.view, false), setup.rig.view);
    Station station(request, settings);
    const WebServer server(
        settings.local, settings.origin,
        {[&](const WebRequest& asked) { return answer_request(station, gate, asked); },
         [&](const std::string& message) { return answer_message(station, message).body; }});
    std::string greeting = "The station is at " + gate.address(server.port()) + '\n';
    if (station.keeps_records()) {
        greeting += "Its records are in " + station.records().folder().string() + ". Ctrl-C ends it.\n";
    }
    std::cerr << greeting;
    return station.conduct_drives(json);
}

} // namespace driveloop
