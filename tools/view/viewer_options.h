#pragma once

#include "tools/view/camera_rig.h"
#include "tools/view/screen/window.h"
#include "tools/view/viewer.h"

namespace driveloop {

/// A request with its values read and checked.
struct ViewerOptions {
    /// Throws BadInput.
    explicit ViewerOptions(const ViewerRequest& request);

    CameraRig camera;
    WindowSettings window;
    std::array<bool, 3> mirrors{}; ///< by Mirror::Side
    std::optional<bool> fine;      ///< if it is not left to the graphics card
    double volume = 1;
    double at = 0;          ///< s
    std::size_t frames = 0; ///< to be timed
};

} // namespace driveloop
