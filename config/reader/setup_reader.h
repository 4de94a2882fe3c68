#pragma once

#include "config/reader/document.h"
#include "config/reader/rig_reader.h"
#include "config/reader/run_reader.h"
#include "config/reader/scenario/scenario_reader.h"
#include "config/reader/world_reader.h"

namespace driveloop {

struct SetupSettings {
    WorldSettings world;
    RigSettings rig;
    RunSettings run;
    std::optional<ScenarioSettings> scenario;
};

/// Reads the whole of a document from load_setup(), and finishes it. Throws BadInput.
SetupSettings read_setup(const Document& document);

} // namespace driveloop
