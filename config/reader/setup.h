#pragma once

#include "config/reader/document.h"
#include "config/reader/shipped.h"
#include "config/reader/toml/override.h"

#include <string>
#include <vector>

namespace driveloop {

/// What the command line asks for. Each name is a shipped name or a path, and empty if not given.
struct SetupRequest {
    std::string scenario;
    std::string vehicle;
    std::string ground;
    std::string rig;
    std::vector<std::string> overrides; ///< KEY=VALUE; the last for a key wins
    /// Settings from another file, such as a campaign, which keep their origin. They come before the
    /// overrides.
    std::vector<Override> changes;
    FileKind kind = FileKind::scenario; ///< of the file that `scenario` names
};

/// One document with the tables vehicle, ground, rig, start and run. A part named in the request takes the
/// place of the scenario's, and overrides come last. The defaults are `car`, `flat` and no rig. Throws
/// BadInput.
Document load_setup(const SetupRequest& request);

} // namespace driveloop
