#include "config/reader/setup_reader.h"

#include "config/reader/can/can_reader.h"
#include "config/reader/station_reader.h"

namespace driveloop {

SetupSettings read_setup(const Document& document) {
    const Section root = document.root();
    RigSettings rig = read_rig(root.section("rig"));
    rig.notices = read_frame_faults(root.section("fault"), rig.buses);
    std::vector<SignalInfo> port_signals = rig.signals();
    if (root.section("rig").has("station")) {
        std::ranges::move(station_signals(), std::back_inserter(port_signals));
    }
    SetupSettings settings{read_world(root, std::move(port_signals)), std::move(rig),
                           read_run(root.section("run"))};
    settings.scenario = read_scenario(root, settings.world);
    document.finish();
    return settings;
}

} // namespace driveloop
