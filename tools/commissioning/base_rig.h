#pragma once

#include "config/reader/setup.h"
#include "drivers/platform/base_settings.h"
#include "rt_core/motion/cueing.h"
#include "tools/cli/command.h"

namespace driveloop {

/// What a rig says of its platform, for the commands that need no vehicle.
struct BaseRig {
    BaseSettings base;
    MotionSettings motion;
    int priority = 0; ///< of the loop
    std::vector<std::string> files;

    [[nodiscard]] const GeometrySettings& geometry() const { return motion.geometry; }
};

struct SetupSettings;

/// Throws BadInput if the rig has a base that does not suit its legs.
void check_base(const SetupSettings& settings);

/// --rig and --set.
void declare_rig_options(const Command& command, SetupRequest& setup);

/// Throws BadInput, also for a rig with no base if `needs_base`.
BaseRig load_base_rig(const SetupRequest& setup, bool needs_base = true);

} // namespace driveloop
