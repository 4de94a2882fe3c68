#include "tools/view/viewer_options.h"

#include "tools/cli/flag_values.h"

namespace driveloop {
namespace {

double quantity_or(const std::string& text, double usual, Quantity quantity, Range range, const char* flag) {
    return text.empty() ? usual : parse_quantity(text, quantity, range, {flag});
}

int whole_or(const std::string& text, int usual, Range range, const char* flag) {
    return static_cast<int>(quantity_or(text, usual, Quantity::number, range, flag));
}

} // namespace

ViewerOptions::ViewerOptions(const ViewerRequest& request)
    : camera(static_cast<CameraMode>(
                 parse_choice(request.camera, {camera_names.begin(), camera_names.end()}, "--camera")),
             quantity_or(request.field, 84 * degree, Quantity::angle, {10 * degree, 150 * degree}, "--field"),
             quantity_or(request.yaw, 0, Quantity::angle, {-math::pi, math::pi}, "--yaw")),
      at(quantity_or(request.at, 0, Quantity::time, {0, 1e9}, "--at")),
      frames(static_cast<std::size_t>(whole_or(request.frames, 0, {1, 1e6}, "--frames"))) {
    camera.turn(quantity_or(request.turn, 0, Quantity::angle, {-7, 7}, "--turn"), 0);
    const auto [width, height] = parse_window_size(request.size.empty() ? "1280x720" : request.size);
    window = {width, height, whole_or(request.screen, 1, {1, 16}, "--screen") - 1, request.fullscreen,
              frames > 0 || !request.screenshot.empty()};

    // A side screen has the mirror of its own side, and leaves the sound to the middle one.
    const double yaw = camera.screen_yaw();
    const std::string usual = yaw == 0 ? "all" : yaw > 0 ? "left" : "right";
    const std::size_t chosen = parse_choice(request.mirrors.empty() ? usual : request.mirrors,
                                            {"all", "left", "right", "none"}, "--mirrors");
    mirrors = {chosen <= 1, chosen == 0 || chosen == 2, chosen == 0};
    volume = quantity_or(request.volume, as_number(yaw == 0 && !window.unwatched), Quantity::number, fraction,
                         "--volume");
    if (const std::size_t quality = parse_choice(request.quality, {"automatic", "low", "high"}, "--quality");
        quality > 0) {
        fine = quality == 2;
    }
}

} // namespace driveloop
