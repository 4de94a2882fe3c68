#include "config/reader/setup_reader.h"

namespace driveloop {

SetupSettings read_setup(const Document& document) {
    const Section root = document.root();
    SetupSettings settings{read_world(root), read_rig(root.section("rig")), read_run(root.section("run"))};
    settings.world.port_signals = settings.rig.signals();
    settings.scenario = read_scenario(root, settings.world);
    document.finish();
    return settings;
}

} // namespace driveloop
