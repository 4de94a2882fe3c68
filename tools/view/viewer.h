#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// The words of `driveloop view` as they were typed. Whatever is empty was not given.
struct ViewerRequest {
    std::string source;
    std::vector<std::string> overrides;
    std::string camera, field, yaw, turn, mirrors;
    std::string size, screen, quality, volume;
    std::string at, screenshot, frames;
    bool fullscreen = false;
    bool forces = false;
};

/// Of the pictures that were drawn; the counts are the last one's.
struct ViewerReport {
    std::string renderer;
    int width = 0;
    int height = 0;
    double time = 0; ///< s of the run
    std::size_t draw_calls = 0;
    std::size_t triangles = 0;
    std::size_t frames = 0; ///< that were timed, which the first is not
    double wall_time = 0;   ///< s
    double cpu_time = 0;    ///< s, of all the process's threads
};

/// Shows a source until it ends or the user closes it, or until the pictures asked for are made. Throws
/// BadInput, also if there is no display or OpenGL.
ViewerReport run_viewer(const ViewerRequest& request);

} // namespace driveloop
