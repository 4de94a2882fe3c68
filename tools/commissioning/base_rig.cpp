#include "tools/commissioning/base_rig.h"

#include "config/reader/setup_reader.h"
#include "drivers/platform/base_protocol.h"

namespace driveloop {

void check_base(const SetupSettings& settings) {
    if (const auto& motion = settings.world.platform.motion; settings.rig.base) {
        make_protocol(*settings.rig.base, motion ? motion->geometry : reference_hexapod());
    }
}

void declare_rig_options(const Command& command, SetupRequest& setup) {
    command.option("--rig", setup.rig, "A shipped name, such as moog_mbe, or a TOML file");
    command.require("--rig");
    command.option("--set", setup.overrides, "KEY=VALUE: override any setting; may be repeated");
}

BaseRig load_base_rig(const SetupRequest& setup, bool needs_base) {
    const Document document = load_setup(setup);
    const SetupSettings settings = read_setup(document);
    const auto& motion = settings.world.platform.motion;
    BaseRig rig{.motion = motion ? *motion : MotionSettings{},
                .priority = settings.rig.real_time.priority,
                .files = document.files()};
    if (settings.rig.base) {
        rig.base = *settings.rig.base;
        check_base(settings);
    } else if (needs_base) {
        throw BadInput(
            {setup.rig}, "the rig names no motion base",
            "Give it a [platform.base], or start from moog_mbe, moog_2000e, thanos, smc3 or packet_base.");
    }
    return rig;
}

} // namespace driveloop
